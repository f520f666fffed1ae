// Puts a case on the page: its sources, the answer, and one source's lines beside it.

import { label } from "./case.js";
import { button, byId, element } from "./dom.js";
import { privacy } from "./engine.js";
import { drawLog, NAMED_SECRETS } from "./log.js";
import { drawReport } from "./report.js";
import { language, word } from "./words.js";

/**
 * @typedef {import("./case.js").Diagnosis} Diagnosis
 * @typedef {import("./case.js").Masked} Masked
 * @typedef {object} Changes What the reader can do to the case.
 * @property {(masked: Masked) => void} remove
 * @property {(masked: Masked, edited: string) => void} edit
 * @property {(box: HTMLTextAreaElement) => void} addOutput
 */

const sourceList = byId("sources", HTMLElement);
const reportPane = byId("report", HTMLElement);
const logPane = byId("log", HTMLElement);

/** @type {Map<string, Map<string, string>>} What was typed into the blanks of each finding. */
const blanks = new Map();

/**
 * @param {Diagnosis | undefined} diagnosis
 * @param {Changes} changes
 */
export function show(diagnosis, changes) {
  document.body.classList.toggle("empty", !diagnosis);
  byId("result", HTMLElement).hidden = !diagnosis;
  showWords(Boolean(diagnosis));
  if (diagnosis) return showCase(diagnosis, changes);
  for (const part of [sourceList, reportPane, logPane]) part.replaceChildren();
  blanks.clear();
}

/** @param {boolean} hasCase */
function showWords(hasCase) {
  for (const labelled of document.querySelectorAll("[data-word]")) {
    labelled.textContent = word(/** @type {import("./words.js").Word} */ (labelled.getAttribute("data-word")));
  }
  const other = byId("language", HTMLElement);
  other.lang = language() === "zh" ? "en" : "zh";
  other.textContent = word("otherLanguage");
  sourceList.ariaLabel = word("sources");
  byId("prompt", HTMLElement).textContent = word(hasCase ? "promptMore" : "prompt");
  byId("paste", HTMLTextAreaElement).placeholder = hasCase ? word("promptMore") : "";
  byId("diagnose", HTMLElement).textContent = word(hasCase ? "add" : "diagnose");
  byId("privacy", HTMLElement).textContent = word("installers") + word(privacy);
}

/**
 * @param {Diagnosis} diagnosis
 * @param {Changes} changes
 */
function showCase(diagnosis, changes) {
  const { report, masked } = diagnosis;
  /** @type {Masked | undefined} */
  let shown;
  /** @param {Masked | undefined} chosen */
  const choose = (chosen) => {
    if (!chosen || chosen === shown) return;
    shown = chosen;
    for (const [at, tab] of sourceList.querySelectorAll(".tab").entries()) tab.ariaCurrent = `${masked[at] === chosen}`;
    logPane.replaceChildren(...drawLog(chosen, diagnosis, (edited) => changes.edit(chosen, edited)));
    const lines = byId("lines", HTMLElement);
    const marked = lines.querySelector(".cause") ?? lines.querySelector(".related");
    const target = marked?.querySelector("mark") ?? marked;
    lines.scrollTop = target instanceof HTMLElement ? target.offsetTop - lines.clientHeight / 2 : lines.scrollHeight;
  };
  /** @param {string} [name] */
  const named = (name) => masked.find(({ source }) => source.name === name) ?? masked[0];
  /** @param {import("./report.js").Place} place */
  const link = ({ source, line }) => {
    const holder = named(source);
    const text =
      holder && masked.length > 1 ? word("sourceLine", { source: label(holder.source), line }) : word("line", { line });
    const made = button(text, () => {
      choose(holder);
      goToLine(line);
    });
    return Object.assign(made, { className: "link" });
  };

  const secrets = masked.flatMap(({ source, secretLines }) =>
    secretLines.map((line) => ({ source: source.name, line })),
  );
  const more = secrets.length - NAMED_SECRETS;
  sourceList.replaceChildren(...masked.map((each) => drawSource(each, choose, changes)));
  reportPane.replaceChildren(
    ...drawReport(report, {
      link,
      secrets: [...secrets.slice(0, NAMED_SECRETS).map(link), more > 0 ? word("moreSecrets", { count: more }) : ""],
      addOutput: changes.addOutput,
      blanks: blanksOf,
    }),
  );
  choose(named(report.findings[0]?.evidence[0]?.source));
}

/**
 * @param {Masked} masked
 * @param {(chosen: Masked) => void} choose
 * @param {Changes} changes
 */
function drawSource(masked, choose, changes) {
  const name = label(masked.source);
  const count = masked.lines.length;
  const open = () => {
    choose(masked);
    logPane.scrollIntoView({ block: "nearest" });
  };
  return element(
    "li",
    { className: "source" },
    element(
      "button",
      { type: "button", className: "tab", title: name, onclick: open },
      element("span", {}, name),
      element("small", {}, word(count === 1 ? "oneLine" : "lineCount", { count })),
    ),
    element(
      "button",
      { type: "button", ariaLabel: word("remove", { name }), onclick: () => changes.remove(masked) },
      "×",
    ),
  );
}

/** @param {number} number */
function goToLine(number) {
  const line = document.getElementById(`line-${number}`);
  line?.focus({ preventScroll: true });
  (line?.querySelector("mark") ?? line)?.scrollIntoView({ block: "center" });
}

/** @param {string} finding */
function blanksOf(finding) {
  const values = blanks.get(finding) ?? new Map();
  blanks.set(finding, values);
  return values;
}
