// Draws the triage report. Text from the archive only ever becomes text nodes.

/**
 * @typedef {{url: string | null, title: string, source: string}} Link
 * @typedef {{line: number, text: string, span: [number, number], post?: string}} Evidence
 * @typedef {Link & {label: string, answer: string}} Solved
 * @typedef {{tag: string, name: string, title: string | null, figures: string}} News
 * @typedef {{
 *   text: string, command?: string, destructive: boolean, on?: string, option?: number,
 *   blanks?: {name: string, hint: string}[],
 * }} Step
 * @typedef {Link & {
 *   id: string, author: string, solution: Solved | null, solvedBefore: Solved[],
 *   state: string | null, created: string | null, waiting: boolean, outcome: string,
 *   secrets: {url: string | null, author: string}[], group: string | null, finding: string | null,
 *   confidence: string | null, step: string | null, versions: string[],
 *   evidence: Evidence[],
 * }} Thread
 * @typedef {{
 *   name: string, title: string, threads: number, open: number, unanswered: number,
 *   isNew: boolean, versions: string[], trend: number[], example: Link, solved: Solved[],
 *   advice: {explanation: string, steps: Step[], evidence: Evidence[]},
 * }} Group
 * @typedef {{
 *   words: Record<string, string>, headline: string, notes: string[], errors: string[],
 *   months: string[], causes: Group[], clusters: Group[], backlog: string, skews: News[],
 *   changes: {headline: string, items: News[]} | null,
 * }} Summary
 * @typedef {Node | string | null | undefined | false} Child
 */

const FIRST_GROUPS = 10;
const FIRST_TWINS = 5;
const FIRST_THREADS = 25;
const NEXT_ITEMS = 200;

/** @param {string} id */
const dataOf = (id) => document.getElementById(id)?.textContent?.trim() ?? "";

/** @type {Summary} */
const summary = JSON.parse(dataOf("summary-data"));
/** @type {Thread[]} Newest first. */
const threads = dataOf("thread-data")
  .split("\n")
  .filter(Boolean)
  .map((line) => JSON.parse(line))
  .reverse();
const groupNames = [...summary.causes, ...summary.clusters].map(({ name }) => name);

/** @param {string} key */
function word(key) {
  const message = summary.words[key];
  if (message === undefined) throw new Error(`grammars/messages/ lacks ${key}`);
  return message;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...Child} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  for (const child of children) if (child) made.append(child);
  return made;
}

/** @param {(string | null | undefined | false)[]} parts */
const joined = (parts) => parts.filter(Boolean).join(" · ");

/**
 * A link, if `url` is a web address, and else only the text.
 * @param {string | null | undefined} url
 * @param {string} text
 */
function link(url, text) {
  if (!url || !/^https?:\/\//.test(url)) return text;
  return Object.assign(element("a", "", text), { href: url, target: "_blank" });
}

/** @param {Thread} thread */
const number = ({ id }) => /^\d+$/.test(id) && `#${id}`;

/** @param {Thread} thread */
const hasTwin = (thread) => thread.solvedBefore.length > 0 && !thread.solution;

/** @param {Link} to */
const threadLink = (to) => element("p", "faint", link(to.url, to.url ?? to.title), " · ", to.source);

/**
 * A part of the page, which the links at the top lead to.
 * @param {string} name
 * @param {...Child} children
 */
function section(name, ...children) {
  return Object.assign(element("section", name, element("h2", "", word(name)), ...children), { id: name });
}

/**
 * A cause's name, which leads to its threads.
 * @param {string} name
 */
function causeButton(name) {
  const button = element("button", "name", name);
  button.addEventListener("click", () => go({ cause: name }));
  return button;
}

/** @param {Solved} solved */
function solvedBlock({ url, title, source, label, answer }) {
  const name = element("bdi", "", link(url, title || word("untitled")));
  const heading = element("p", "", name, !url && ` (${source})`, element("span", "faint", " · ", label));
  return element("div", "solution", heading, element("blockquote", "", answer));
}

/**
 * @param {"skews" | "changes"} name
 * @param {string} lead
 * @param {News[]} items
 */
function newsSection(name, lead, items) {
  const list = element("ul", "news");
  const more = paged(list, items, FIRST_GROUPS, ({ tag, name, title, figures }) =>
    element(
      "li",
      "",
      element("span", "tag", tag),
      // A cause that is gone may have no thread left in the report.
      groupNames.includes(name) ? causeButton(name) : element("b", "", name),
      element("p", "", joined([title, figures])),
    ),
  );
  const none = items.length === 0 && element("p", "", word("no_changes"));
  return section(name, element("p", "faint", lead), none, list, more);
}

/**
 * Shows the first items in `parent`, and gives a button that shows more.
 * @template Item
 * @param {HTMLElement} parent
 * @param {Item[]} items
 * @param {number} first
 * @param {(item: Item) => Node} draw
 */
function paged(parent, items, first, draw) {
  const more = element("button", "more");
  /** @param {number} count */
  const show = (count) => {
    const shown = parent.childElementCount;
    parent.append(...items.slice(shown, shown + count).map(draw));
    more.textContent = `… ${items.length - parent.childElementCount} ${word("more")}`;
    more.hidden = parent.childElementCount === items.length;
  };
  more.addEventListener("click", () => show(NEXT_ITEMS));
  show(first);
  return more;
}

/**
 * A group's threads as one bar, divided by state.
 * @param {Group} group
 * @param {number} greatest
 */
function bar({ threads, open, unanswered }, greatest) {
  const parts = { unanswered, open: open - unanswered, rest: threads - open };
  const whole = element("div", "bar");
  whole.style.width = `${(100 * threads) / greatest}%`;
  for (const [name, count] of Object.entries(parts)) {
    whole.appendChild(element("div", name)).style.flexGrow = String(count);
  }
  return whole;
}

/**
 * A column for each month, which opens to its values. All the groups of a table share one scale.
 * @param {Group} group
 * @param {number} greatest
 */
function trend(group, greatest) {
  const chart = element("span", "trend");
  const labels = group.trend.map((count, index) => {
    const column = chart.appendChild(element("span", ""));
    column.style.height = count ? `max(2px, ${(100 * count) / greatest}%)` : "0";
    column.title = `${summary.months[index]}: ${count}`;
    return count > 0 && column.title;
  });
  const opener = Object.assign(element("summary", "", chart), { ariaLabel: word("trend") });
  const values = labels.map((label) => label && element("li", "", label));
  return element("details", "months", opener, element("ul", "faint", ...values));
}

/**
 * @param {"causes" | "unknown"} kind
 * @param {Group[]} groups
 */
function groupSection(kind, groups) {
  if (groups.length === 0) return null;
  const { months } = summary;
  const mostThreads = groups[0]?.threads ?? 1;
  const busiestMonth = groups.reduce((most, group) => Math.max(most, ...group.trend), 1);
  /** @param {Group} group */
  const draw = (group) => {
    const about = element(
      "td",
      "",
      causeButton(group.name),
      group.isNew && element("span", "tag alarm", word("new")),
      kind === "causes" ? element("p", "", group.title) : threadLink(group.example),
      element("p", "faint", joined(group.versions)),
    );
    const counts = { threads: group.threads, open: group.open, unanswered: group.unanswered };
    // A phone has no room for columns, so there each count carries its heading.
    /** @param {[string, number]} count */
    const cell = ([name, count]) => element("td", "number", element("span", "label", ...keyed(name)), String(count));
    return element(
      "tr",
      "",
      about,
      element("td", "chart", bar(group, mostThreads)),
      ...Object.entries(counts).map(cell),
      months.length > 0 && element("td", "chart", trend(group, busiestMonth)),
    );
  };
  /** @param {string} name */
  const keyed = (name) => [name !== "threads" && element("span", `key ${name}`), word(name)];
  const headings = element(
    "tr",
    "",
    element("td", ""),
    element("td", "chart"),
    ...["threads", "open", "unanswered"].map((name) => element("th", "number", ...keyed(name))),
    months.length > 0 && element("th", "chart", `${word("trend")} ${months[0]} – ${months.at(-1)}`),
  );
  const body = element("tbody", "");
  return section(
    kind,
    kind === "unknown" && element("p", "faint", word("unknown_hint").replaceAll("`", "")),
    element("table", "", element("thead", "", headings), body),
    paged(body, groups, FIRST_GROUPS, draw),
  );
}

function secretSection() {
  const posts = threads.flatMap((thread) => thread.secrets.map((post) => ({ thread, post })));
  if (posts.length === 0) return null;
  const list = element("ul", "");
  const more = paged(list, posts, FIRST_GROUPS, ({ thread, post }) =>
    element(
      "li",
      "",
      link(post.url ?? thread.url, thread.title || word("untitled")),
      element("span", "faint", " ", joined([post.author, thread.source])),
    ),
  );
  const hint = element("p", "faint", word("secrets_hint"));
  return section("secrets", hint, list, more);
}

function solvedBeforeSection() {
  const helped = threads.filter(hasTwin).sort((one, other) => Number(other.waiting) - Number(one.waiting));
  if (helped.length === 0) return null;
  const list = element("ul", "news");
  const more = paged(list, helped, FIRST_TWINS, ({ url, title, waiting, solvedBefore }) =>
    element(
      "li",
      "",
      element("b", "", element("bdi", "", link(url, title || word("untitled")))),
      waiting && element("span", "tag", word("unanswered")),
      ...solvedBefore.slice(0, 1).map(solvedBlock),
    ),
  );
  return section("solved_before", list, more);
}

/** @param {Step} step */
function stepItem({ text, command, destructive, on, option, blanks = [] }) {
  const tags = [option !== undefined && `${word("option")} ${option}`, on].map(
    (tag) => tag && element("span", "tag", tag),
  );
  return element(
    "li",
    "",
    text,
    ...tags,
    destructive && element("span", "tag alarm", word("destroys")),
    command && element("pre", "", command),
    element("p", "faint", joined(blanks.map(({ name, hint }) => `${name}: ${hint}`))),
  );
}

function faqSection() {
  if (summary.causes.length === 0) return null;
  const list = element("div", "");
  const more = paged(list, summary.causes, FIRST_GROUPS, ({ title, advice, solved }) =>
    element(
      "details",
      "",
      element("summary", "", title),
      ...advice.evidence.map(evidenceBlock),
      element("p", "", advice.explanation),
      element("ul", "", ...advice.steps.map(stepItem)),
      ...solved.map(solvedBlock),
    ),
  );
  return section("faq", element("p", "faint", word("faq_hint")), list, more);
}

/** @param {Evidence} evidence */
function evidenceBlock({ line, text, span: [start, end], post }) {
  // Spans count characters, where a string counts UTF-16 units.
  const chars = [...text];
  const marked = element("mark", "", chars.slice(start, end).join(""));
  return element(
    "div",
    "",
    element("p", "faint", link(post, `${word("line")} ${line}`)),
    element("pre", "", chars.slice(0, start).join(""), marked, chars.slice(end).join("")),
  );
}

/** @param {Thread} thread */
function threadItem(thread) {
  const { created, state, outcome, group, confidence, step } = thread;
  const facts = [number(thread), thread.author, created?.slice(0, 10), state && word(state), word(outcome), group];
  return element(
    "details",
    "",
    element(
      "summary",
      "",
      element("bdi", "", thread.title || word("untitled")),
      thread.waiting && element("span", "tag", word("unanswered")),
      thread.solution && element("span", "tag", word("solved")),
      hasTwin(thread) && element("span", "tag", word("solved_before")),
      thread.secrets.length > 0 && element("span", "tag alarm", word("secret")),
      element("span", "faint", joined(facts)),
    ),
    threadLink(thread),
    element("p", "", joined([thread.finding, confidence && word(confidence)])),
    element("p", "faint", joined([step && `${word("step")} ${step}`, ...thread.versions])),
    ...thread.evidence.map(evidenceBlock),
    thread.solution && solvedBlock(thread.solution),
    thread.solvedBefore.length > 0 && element("p", "faint", word("solved_before")),
    ...thread.solvedBefore.map(solvedBlock),
  );
}

/** @type {Record<string, (thread: Thread) => boolean>} */
const KINDS = {
  all: () => true,
  failed: (thread) => thread.outcome === "failed",
  open: (thread) => thread.state === "open",
  unanswered: (thread) => thread.waiting && thread.group !== null,
  solved_before: hasTwin,
  solved: (thread) => thread.solution !== null,
  secrets: (thread) => thread.secrets.length > 0,
};

const searchable = threads.map((thread) => {
  const { title, url, source, group, finding, step, evidence } = thread;
  const messages = evidence.map(({ text }) => text);
  const parts = [title, url, source, group, finding, step, ...messages, ...thread.versions];
  const all = joined([number(thread), thread.author, ...parts, thread.solution?.answer]);
  return { thread, text: all.toLowerCase().replace(/\s+/g, " ") };
});

/**
 * A test for each word and quoted phrase. `#12` is a whole number, and `@ann` a whole name.
 * @param {string} query
 * @returns {((entry: {thread: Thread, text: string}) => boolean)[]}
 */
function termsOf(query) {
  const terms = query.toLowerCase().matchAll(/["“”]([^"“”]*)["“”]?|\S+/g);
  return [...terms].map(([term, phrase]) => {
    if (/^#\d+$/.test(term)) return ({ thread }) => number(thread) === term;
    if (/^@./.test(term)) return ({ thread }) => `@${thread.author.toLowerCase()}` === term;
    const wanted = phrase?.replace(/\s+/g, " ") ?? term;
    return ({ text }) => text.includes(wanted);
  });
}

const search = Object.assign(element("input", ""), {
  type: "search",
  placeholder: word("search"),
  ariaLabel: word("search"),
});
const kindChoice = Object.assign(element("select", ""), { ariaLabel: word("threads") });
for (const kind of Object.keys(KINDS)) kindChoice.add(new Option(word(kind), kind));
const groupChoice = Object.assign(element("select", ""), { ariaLabel: word("causes") });
groupChoice.add(new Option(word("every_cause"), ""));
for (const name of groupNames) groupChoice.add(new Option(name.slice(0, 80), name));
const controls = element("div", "controls", search, kindChoice, groupChoice);
const count = Object.assign(element("p", "faint"), { role: "status" });
const results = element("div", "");
const limitName = element("b", "");
const clear = element("button", "", word("clear"));
const limit = element("p", "limit", word("only"), limitName, clear);

function showThreads() {
  const terms = termsOf(search.value);
  const matching = searchable
    .filter((entry) => terms.every((isMet) => isMet(entry)))
    .map(({ thread }) => thread)
    .filter((thread) => KINDS[kindChoice.value]?.(thread))
    .filter((thread) => !groupChoice.value || thread.group === groupChoice.value);
  const list = element("div", "");
  limit.hidden = !groupChoice.value;
  limitName.textContent = groupChoice.value;
  count.textContent = `${word("shown")} ${matching.length}`;
  results.replaceChildren(list, paged(list, matching, FIRST_THREADS, threadItem));
}

/** The address holds the search, so that Back, Forward and a bookmark bring it back. */
function showAddress() {
  const view = new URLSearchParams(location.hash.slice(1));
  search.value = view.get("q") ?? "";
  kindChoice.value = view.get("kind") ?? "all";
  groupChoice.value = view.get("cause") ?? "";
  for (const choice of [kindChoice, groupChoice]) choice.selectedIndex = Math.max(choice.selectedIndex, 0);
  showThreads();
}

/** @param {Record<string, string>} view */
const addressOf = (view) => `#${new URLSearchParams(view)}`;

/** @param {Record<string, string>} view */
function go(view) {
  history.pushState(null, "", addressOf(view));
  showAddress();
  groupChoice.focus({ preventScroll: true });
  document.getElementById("threads")?.scrollIntoView();
}

/** A choice is a step that Back undoes. So is a search, but not each letter of it. */
function keepControls() {
  const before = new URLSearchParams(location.hash.slice(1));
  const view = { q: search.value, kind: kindChoice.value, cause: groupChoice.value };
  const isTyping = before.get("q") && before.get("q") !== view.q;
  history[isTyping ? "replaceState" : "pushState"](null, "", addressOf(view));
  showThreads();
}

/** @param {HTMLElement[]} sections */
function contents(sections) {
  const links = sections.map(({ id }) => Object.assign(element("a", "", word(id)), { href: `#${id}` }));
  return Object.assign(element("nav", "", ...links), { ariaLabel: word("contents") });
}

function errorSection() {
  if (summary.errors.length === 0) return null;
  const list = element("ul", "");
  const more = paged(list, summary.errors, FIRST_GROUPS, (error) => element("li", "", error));
  return section("errors", list, more);
}

controls.addEventListener("input", keepControls);
clear.addEventListener("click", () => go({ q: search.value, kind: kindChoice.value }));
addEventListener("popstate", showAddress);

const backlog = element("button", "name", summary.backlog);
backlog.addEventListener("click", () => go({ kind: "unanswered" }));
const sections = [
  summary.skews.length > 0 ? newsSection("skews", word("skews_hint"), summary.skews) : null,
  summary.changes && newsSection("changes", summary.changes.headline, summary.changes.items),
  groupSection("causes", summary.causes),
  groupSection("unknown", summary.clusters),
  solvedBeforeSection(),
  faqSection(),
  secretSection(),
  section("threads", controls, limit, count, results),
].filter((made) => made !== null);
showAddress();
document.body.append(
  element(
    "main",
    "",
    element("h1", "", summary.headline),
    element("p", "backlog", backlog),
    element("p", "faint", summary.notes.join(" ")),
    contents(sections),
    errorSection(),
    ...sections,
  ),
);
if (location.hash.includes("=")) document.getElementById("threads")?.scrollIntoView();
