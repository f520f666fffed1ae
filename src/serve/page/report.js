// Draws the diagnosis. The types are the part of grammars/report.schema.json that the page uses.

import { drawCommand } from "./command.js";
import { element, logBox } from "./dom.js";
import { word } from "./words.js";

/**
 * @typedef {{source?: string, line: number}} Place The only source of a case is not named.
 * @typedef {Place & {text: string, span: [number, number]}} Evidence
 * @typedef {object} Step
 * @property {string} text
 * @property {string} [command]
 * @property {"reads" | "changes" | "destroys"} [effect]
 * @property {string} [on]
 * @property {number} [option]
 * @property {{name: string, hint: string}[]} [blanks]
 * @typedef {{tool: string, within?: string[], step?: string, hosts: string[]}} Failure
 * @typedef {Place & {text: string, explanation: string}} Harmless
 * @typedef {object} Finding
 * @property {string} id
 * @property {"high" | "medium" | "low"} confidence
 * @property {"mistake" | "note"} [severity]
 * @property {string} title
 * @property {string} explanation
 * @property {string[]} hosts
 * @property {Step[]} steps
 * @property {Evidence[]} evidence
 * @property {{title: string, evidence: Evidence[]}[]} [chain]
 * @property {string[]} references
 * @typedef {object} Report
 * @property {import("./words.js").Language} language
 * @property {"failed" | "succeeded" | "incomplete" | "no-log"} outcome
 * @property {Failure[]} failures
 * @property {string} [stopped_at]
 * @property {Finding[]} findings
 * @property {Harmless[]} harmless
 * @property {boolean} shows_secret
 * @property {boolean} [read_from_picture]
 * @property {string[]} [notes]
 */

/**
 * @typedef {object} Context What the answer needs of the rest of the page.
 * @property {(place: Place) => HTMLElement} link Names a line, and leads to it.
 * @property {(Node | string)[]} secrets The links to the lines that show one.
 * @property {(box: HTMLTextAreaElement) => void} addOutput
 * @property {(finding: string) => Map<string, string>} blanks What was typed into a finding's blanks.
 */

/**
 * @param {Report} report
 * @param {Context} context
 * @returns {HTMLElement[]}
 */
export function drawReport(report, context) {
  const [first, ...others] = report.findings;
  const notes = [...(report.notes ?? [])];
  // The note about a secret is the first, and goes above the answer.
  const warning = report.shows_secret && notes.shift();
  const kicker = [word(report.outcome), first && certainty(first), report.read_from_picture && word("fromPicture")];
  const main = element(
    "article",
    { className: `card ${report.outcome}` },
    first && element("p", { className: "kicker" }, kicker.filter(Boolean).join(" · ")),
    element("h2", { id: "verdict" }, first ? first.title : word(report.outcome)),
    first?.evidence[0] && quote(first.evidence[0], context),
    places(report),
    ...(first ? advice(first, others.length > 0, context) : []),
  );
  return [
    warning && element("p", { id: "warning" }, warning, " ", ...context.secrets),
    main,
    ...notes.map((note) => element("p", { className: "note" }, note)),
    others.length > 0 && element("h3", {}, word("also")),
    ...others.map((finding) => folded(finding, context)),
    report.harmless.length > 0 && element("h3", {}, word("harmless")),
    ...report.harmless.map((item) => harmless(item, context)),
  ].filter((part) => part instanceof HTMLElement);
}

/**
 * The text before, inside and after an evidence's span, which counts code points.
 * @param {Evidence} evidence
 * @returns {[string, string, string]}
 */
export function splitAtSpan({ text, span: [start, end] }) {
  const points = [...text];
  return [points.slice(0, start).join(""), points.slice(start, end).join(""), points.slice(end).join("")];
}

/** @param {Finding} finding */
function certainty(finding) {
  return word(finding.id === "unknown" ? "unknown" : (finding.severity ?? finding.confidence));
}

/** @param {Report} report */
function places(report) {
  const list = element("dl", {});
  /** @type {(label: string, text: string) => void} */
  const add = (label, text) => {
    if (text) list.append(element("dt", {}, label), element("dd", {}, text));
  };
  for (const { tool, within = [], step, hosts } of report.failures) {
    add(word("failedAt"), [tool !== "other" && tool, ...within, step].filter(Boolean).join(" › "));
    add(word("hosts"), hosts.join(", "));
  }
  add(word("stoppedAt"), report.stopped_at ?? "");
  return list;
}

/**
 * @param {Finding} finding
 * @param {boolean} nameHosts
 * @param {Context} context
 */
function advice(finding, nameHosts, context) {
  const links = finding.references
    .filter((address) => address.startsWith("https://"))
    .map((href) => element("a", { href, target: "_blank", rel: "noreferrer" }, href));
  const related = finding.evidence.slice(1).map((evidence) => quote(evidence, context));
  const chain = (finding.chain ?? []).map(({ title, evidence: [place] }) =>
    element("li", { className: "stage" }, title, " ", place && context.link(place)),
  );
  return [
    chain.length > 0 && element("h3", {}, word("because")),
    chain.length > 0 && element("ol", { className: "chain" }, ...chain),
    element("p", {}, finding.explanation),
    nameHosts && finding.hosts.length > 0 && element("p", {}, word("onHosts", { hosts: finding.hosts.join(", ") })),
    finding.steps.length > 0 && element("h3", {}, word("fix")),
    ...plan(finding, context),
    related.length + links.length > 0 &&
      element("details", {}, element("summary", {}, word("references")), ...related, ...links),
  ];
}

/**
 * A list for each run of steps with one option, so that alternatives do not read as a sequence.
 * @param {Finding} finding
 * @param {Context} context
 */
function plan({ id, steps }, context) {
  /** @type {HTMLElement[]} */
  const parts = [];
  let list = element("ol", {});
  let shared = 0;
  steps.forEach((item, index) => {
    const last = steps[index - 1];
    if (!last || item.option !== last.option) {
      list = element("ol", { start: item.option ? 1 : shared + 1 });
      const heading = element("h4", {}, word(last?.option ? "or" : "either"));
      parts.push(item.option ? element("div", { className: "option" }, heading, list) : list);
    }
    if (!item.option) shared++;
    list.append(step(item, context.blanks(id), context));
  });
  return parts;
}

/**
 * @param {Step} step
 * @param {Map<string, string>} values
 * @param {Context} context
 */
function step({ text, command, effect, on, blanks = [] }, values, context) {
  return element(
    "li",
    { className: "step" },
    text,
    element(
      "div",
      { className: "tags" },
      on && element("span", {}, word("on", { on })),
      effect && (command || effect === "destroys") && element("span", { className: effect }, word(effect)),
    ),
    command && drawCommand(command, blanks, values),
    command && effect === "reads" && outputBox(context),
  );
}

/** @param {Context} context */
function outputBox({ addOutput }) {
  const box = logBox({ placeholder: word("pasteOutput"), ariaLabel: word("pasteOutput") });
  const form = element("form", { className: "output" }, box, element("button", { className: "primary" }, word("add")));
  form.onsubmit = (event) => {
    event.preventDefault();
    addOutput(box);
  };
  return form;
}

/**
 * @param {Finding} finding
 * @param {Context} context
 */
function folded(finding, context) {
  return element(
    "details",
    { className: "card" },
    element("summary", {}, finding.title),
    element("p", { className: "kicker" }, certainty(finding)),
    finding.evidence[0] && quote(finding.evidence[0], context),
    ...advice(finding, true, context),
  );
}

/**
 * @param {Harmless} item
 * @param {Context} context
 */
function harmless({ explanation, ...line }, context) {
  const quoted = quote({ ...line, span: [0, 0] }, context);
  return element("div", { className: "card" }, quoted, element("p", {}, explanation));
}

/**
 * @param {Evidence} evidence
 * @param {Context} context
 */
function quote(evidence, context) {
  const [before, telling, after] = splitAtSpan(evidence);
  return element(
    "div",
    { className: "quote" },
    context.link(evidence),
    element("samp", {}, before, telling && element("mark", {}, telling), after),
  );
}
