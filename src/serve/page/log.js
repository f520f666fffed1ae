// Draws a masked source with the report's lines marked. A long one is folded between them.

import { label } from "./case.js";
import { button, copyButton, element, logBox } from "./dom.js";
import { splitAtSpan } from "./report.js";
import { word } from "./words.js";

/** A text box freezes on much more than this. */
export const EDITABLE_CHARS = 200_000;
/** How many of a source's secrets are pointed out. */
export const NAMED_SECRETS = 3;
/** How many lines are shown around a marked line, and how many one click unfolds. */
const CONTEXT = 200;
/** A longer line is shown as this many characters around its telling part. */
const LINE_CHARS = 1500;
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code starts with ESC.
const COLOUR_CODE = /\u001b\[[0-9;?]*[A-Za-z]/g;

/**
 * @typedef {import("./case.js").Masked} Masked
 * @typedef {{kind: "cause" | "related" | "harmless" | "secret", telling: string}} Mark
 */

/**
 * @param {Masked} shown
 * @param {import("./case.js").Diagnosis} diagnosis
 * @param {(edited: string) => void} save
 * @returns {HTMLElement[]}
 */
export function drawLog(shown, { report, masked }, save) {
  const { source } = shown;
  const title = label(source);
  const lines = element("section", { id: "lines", tabIndex: 0, ariaLabel: title }, ...drawLines(shown, report));
  const edit = button(word("edit"), () => {
    const form = editor(shown.lines.join("\n"), save, () => {
      form.replaceWith(lines);
      edit.disabled = false;
      edit.focus();
    });
    lines.replaceWith(form);
    edit.disabled = true;
    form.querySelector("textarea")?.focus();
  });
  const isLong = source.text.length > EDITABLE_CHARS;
  return [
    element(
      "div",
      { className: "actions" },
      element("h2", {}, title),
      // An edit would make the doubtful words of a picture look sure.
      !source.tsv && !isLong && edit,
      button(word("download"), () => download(textOf(shown))),
      copyButton(word(masked.length > 1 ? "copyCase" : "copyLog"), () => forForum(masked)),
    ),
    element("p", {}, word("checkMask"), isLong && word("tooLongToEdit")),
    lines,
  ];
}

/**
 * @param {string} text
 * @param {(edited: string) => void} save
 * @param {() => void} cancel
 */
function editor(text, save, cancel) {
  const box = logBox({ id: "editor", value: text, ariaLabel: word("edit") });
  box.setSelectionRange(0, 0);
  const submit = element("button", { className: "primary" }, word("save"));
  const form = element("form", {}, box, submit, button(word("cancel"), cancel));
  form.onsubmit = (event) => {
    event.preventDefault();
    save(box.value);
  };
  return form;
}

/** @param {Masked} masked */
function textOf({ lines }) {
  return `${lines.join("\n").replace(COLOUR_CODE, "").trimEnd()}\n`;
}

/**
 * Each source in a Markdown fence that nothing in it can close, which keeps a forum from changing it.
 * @param {Masked[]} all
 */
function forForum(all) {
  const blocks = all.map((masked) => {
    const text = textOf(masked);
    const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
    const fence = "`".repeat(longestRun + 1);
    const heading = all.length > 1 ? `\`${label(masked.source).replaceAll("`", "'")}\`\n` : "";
    return `${heading}${fence}text\n${text}${fence}\n`;
  });
  return blocks.join("\n");
}

/** @param {string} text */
function download(text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  element("a", { href, download: "masked.log" }).click();
  setTimeout(() => URL.revokeObjectURL(href));
}

/**
 * @param {Masked} shown
 * @param {import("./report.js").Report} report
 */
function drawLines(shown, report) {
  const { lines } = shown;
  const marks = marksOf(shown, report);
  /** @type {(from: number, to: number) => HTMLElement[]} Lines `from` to `to`, both included. */
  const rows = (from, to) =>
    lines.slice(from - 1, to).map((text, i) => row(from + i, text.replace(COLOUR_CODE, ""), marks.get(from + i)));
  /** @type {(from: number, to: number) => HTMLElement[]} */
  const fold = (from, to) => {
    if (to - from < CONTEXT) return rows(from, to);
    const more = button(word("hiddenLines", { count: to - from + 1 }), () => {
      const unfolded = rows(to - CONTEXT + 1, to);
      more.replaceWith(...fold(from, to - CONTEXT), ...unfolded);
      unfolded[0]?.focus();
    });
    return [more];
  };

  const drawn = [];
  let next = 1;
  for (const anchor of [...marks.keys(), lines.length].sort((a, b) => a - b)) {
    const from = Math.max(next, anchor - CONTEXT);
    const to = Math.min(lines.length, anchor + CONTEXT);
    drawn.push(...fold(next, from - 1), ...rows(from, to));
    next = Math.max(next, to + 1);
  }
  return drawn;
}

/**
 * @param {Masked} shown
 * @param {import("./report.js").Report} report
 */
function marksOf({ source, secretLines }, report) {
  /** @type {Map<number, Mark>} */
  const marks = new Map();
  /** @type {(place: import("./report.js").Place, mark: Mark) => void} The first mark of a line stays. */
  const add = ({ source: name = source.name, line }, mark) => {
    if (name === source.name && !marks.has(line)) marks.set(line, mark);
  };
  for (const cause of report.findings.flatMap(({ evidence }) => evidence.slice(0, 1))) {
    add(cause, { kind: "cause", telling: splitAtSpan(cause)[1] });
  }
  for (const { evidence, chain = [] } of report.findings) {
    for (const related of [...evidence, ...chain.flatMap((link) => link.evidence)]) {
      add(related, { kind: "related", telling: splitAtSpan(related)[1] });
    }
  }
  for (const harmless of report.harmless) add(harmless, { kind: "harmless", telling: "" });
  for (const line of secretLines.slice(0, NAMED_SECRETS)) add({ line }, { kind: "secret", telling: "REDACTED" });
  return marks;
}

/**
 * @param {number} number
 * @param {string} text
 * @param {Mark} [mark]
 */
function row(number, text, mark) {
  const [start, end] = mark?.telling ? locate(mark.telling, text) : [0, 0];
  const from = text.length > LINE_CHARS ? Math.max(0, start - LINE_CHARS / 3) : 0;
  const to = Math.max(end, from + LINE_CHARS);
  const line = element(
    "div",
    { id: `line-${number}`, className: mark?.kind ?? "", tabIndex: -1 },
    element(
      "samp",
      {},
      from > 0 && "…",
      text.slice(from, start),
      end > start && element("mark", {}, text.slice(start, end)),
      text.slice(end, to),
      to < text.length && "…",
    ),
  );
  line.dataset.number = String(number);
  return line;
}

/**
 * Where a message stands in its line, in which its quotes may be curly or escaped.
 * @param {string} message
 * @param {string} line
 * @returns {[number, number]}
 */
function locate(message, line) {
  const pieces = message.split(/["'\\\s]+/).filter(Boolean);
  const pattern = pieces.map((piece) => piece.replace(/[$()*+.?[\]^{|}]/g, "\\$&")).join(`["'“”‘’\\\\\\s]+`);
  const found = new RegExp(pattern).exec(line);
  return found ? [found.index, found.index + found[0].length] : [0, 0];
}
