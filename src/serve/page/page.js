// Turns what the reader does into changes of the case. They run one after another, and each is shown whole or not at all.

import { diagnose, open, withEdit } from "./case.js";
import { byId, element } from "./dom.js";
import * as tabHistory from "./history.js";
import { EDITABLE_CHARS } from "./log.js";
import { Refusal } from "./refusal.js";
import { show } from "./view.js";
import { language, word } from "./words.js";

/**
 * @typedef {import("./case.js").Source} Source
 * @typedef {import("./case.js").Diagnosis} Diagnosis
 * @typedef {() => Promise<void>} Task
 */

const paste = byId("paste", HTMLTextAreaElement);
const picker = byId("file", HTMLInputElement);
const status = byId("status", HTMLElement);
const problems = byId("problems", HTMLElement);

const NOTICE_MS = 3000;

/** @type {Diagnosis | undefined} What is on show. */
let diagnosis;
/** @type {Task[]} What was last refused. Tried again, it is refused in another language. */
let refused = [];
let queue = Promise.resolve();

const sources = () => diagnosis?.masked.map(({ source }) => source) ?? [];

/** @type {import("./view.js").Changes} */
const changes = {
  remove: ({ source }) => run(() => change(sources().filter((other) => other !== source))),
  edit: (masked, edited) =>
    run(() => change(sources().map((other) => (other === masked.source ? withEdit(masked, edited) : other)))),
  addOutput: (box) => addTyped(box, "output"),
};

/** @param {...Task} tasks */
function run(...tasks) {
  queue = queue.then(() => perform(tasks));
}

/** @param {Task[]} tasks */
async function perform(tasks) {
  const before = diagnosis;
  refused = [];
  problems.replaceChildren();
  status.textContent = word("working");
  document.body.ariaBusy = "true";
  for (const task of tasks) {
    await task().catch((error) => {
      refused.push(task);
      problems.append(element("p", {}, messageOf(error)));
      problems.scrollIntoView({ block: "nearest" });
    });
  }
  document.body.ariaBusy = "false";
  tellOfChange(before);
}

/** @param {unknown} error */
function messageOf(error) {
  if (error instanceof Refusal) return error.message;
  console.error(error);
  return word("unreadable");
}

/** @param {Diagnosis | undefined} before */
function tellOfChange(before) {
  status.textContent = "";
  if (!before || !diagnosis || before === diagnosis || before.report.language !== diagnosis.report.language) return;
  /** @param {Diagnosis} diagnosis */
  const gist = ({ report }) =>
    JSON.stringify([report.outcome, report.findings.map(({ title, confidence, steps }) => [title, confidence, steps])]);
  const notice = element("span", {}, word(gist(before) === gist(diagnosis) ? "unchanged" : "changed"));
  status.append(notice);
  setTimeout(() => notice.remove(), NOTICE_MS);
}

/** @param {Source[]} next */
async function display(next, lang = language()) {
  diagnosis = next.length > 0 ? await diagnose(next, lang) : undefined;
  document.documentElement.lang = lang;
  show(diagnosis, changes);
}

function startReading() {
  (diagnosis ? byId("report", HTMLElement) : paste).focus({ preventScroll: true });
  scrollTo(0, 0);
}

/**
 * @param {Source[]} next
 * @param {string} [used] The text in the box, if it has become a source.
 */
async function change(next, used) {
  const last = sources();
  await display(next);
  tabHistory.replace({ sources: last, draft: paste.value });
  if (paste.value === used) paste.value = "";
  tabHistory.push({ sources: next, draft: paste.value });
  startReading();
}

async function switchLanguage() {
  await display(sources(), language() === "zh" ? "en" : "zh");
  history.replaceState(history.state, "", `?lang=${language()}`);
}

async function restore() {
  const state = tabHistory.current();
  await display(state?.sources ?? []);
  paste.value = state?.draft ?? "";
  startReading();
  if (!state) throw new Refusal(word("forgotten"));
}

/**
 * @param {Blob} content
 * @param {import("./case.js").Kind} kind
 * @param {string} [used]
 * @returns {Task}
 */
function adding(content, kind, used) {
  return async () => {
    try {
      await change([...sources(), await open(content, kind, sources())], used);
    } catch (error) {
      throw content instanceof File
        ? new Refusal(word("named", { name: content.name, problem: messageOf(error) }))
        : error;
    }
  };
}

/**
 * @param {HTMLTextAreaElement} box
 * @param {import("./case.js").Kind} kind
 */
function addTyped(box, kind) {
  const text = box.value;
  run(text.trim() ? adding(new Blob([text]), kind, text) : () => Promise.reject(new Refusal(word("empty"))));
}

/** @param {Iterable<Blob>} files */
function addFiles(files) {
  run(...Array.from(files, (file) => adding(file, "paste")));
}

byId("form", HTMLFormElement).onsubmit = (event) => {
  event.preventDefault();
  addTyped(paste, "paste");
};
document.onkeydown = ({ key, ctrlKey, metaKey, target }) => {
  if (key === "Enter" && (ctrlKey || metaKey) && target instanceof HTMLTextAreaElement) target.form?.requestSubmit();
};
paste.oninput = () => {
  refused = [];
  problems.replaceChildren();
};
document.onpaste = (event) => {
  const { clipboardData, target } = event;
  if (!clipboardData || target instanceof HTMLInputElement) return;
  const text = clipboardData.getData("text/plain");
  const files = [...clipboardData.files];
  // An office program copies a picture of the text along with it, and a file manager the file's name.
  if (files.length > 0 && !text.trim().includes("\n")) {
    // Browsers give every screenshot this name.
    addFiles(files.map((file) => (file.name === "image.png" ? new Blob([file]) : file)));
  } else if (text.trim() && (!(target instanceof HTMLTextAreaElement) || text.length > EDITABLE_CHARS)) {
    addFiles([new Blob([text])]);
  } else {
    return;
  }
  event.preventDefault();
};
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  const { dataTransfer, target } = event;
  if (!dataTransfer) return;
  const isField = target instanceof HTMLTextAreaElement || target instanceof HTMLInputElement;
  if (isField && dataTransfer.files.length === 0) return;
  event.preventDefault();
  addFiles(dataTransfer.files.length > 0 ? dataTransfer.files : [new Blob([dataTransfer.getData("text/plain")])]);
};
byId("choose", HTMLButtonElement).onclick = () => picker.click();
picker.onchange = () => {
  addFiles(picker.files ?? []);
  picker.value = "";
};
byId("again", HTMLButtonElement).onclick = () => run(() => change([], paste.value));
byId("language", HTMLButtonElement).onclick = () => {
  queue = queue.then(() => perform([switchLanguage, ...refused.filter((task) => task !== switchLanguage)]));
};
window.onpopstate = () => run(restore);

const preferred = new URLSearchParams(location.search).get("lang") ?? navigator.language;
document.documentElement.lang = preferred.startsWith("zh") ? "zh" : "en";
show(undefined, changes);
paste.focus();
if (history.state) run(restore);
