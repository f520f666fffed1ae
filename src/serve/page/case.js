// The sources of a case, and what whyfail makes of them together.

import * as engine from "./engine.js";
import { Refusal } from "./refusal.js";
import { word } from "./words.js";

/**
 * @typedef {"paste" | "output" | "picture"} Kind What a source with no file name is called.
 * @typedef {object} Source It is never changed, so earlier cases can share it.
 * @property {string} name What the report calls it. No other source of the case has this name.
 * @property {{kind: Kind, number: number}} [unnamed]
 * @property {string} text Not masked. Each line ends in a line feed.
 * @property {string} [tsv] For a picture, the words that were found in it, so that it is read only once.
 * @typedef {object} Masked
 * @property {Source} source
 * @property {string[]} lines
 * @property {number[]} secretLines The numbers of the lines in which something was masked.
 * @typedef {{report: import("./report.js").Report, masked: Masked[]}} Diagnosis
 */

const MAX_PICTURES = 10;
/** How PNG, JPEG and WebP start. A file's type is only a guess from its name. */
const PICTURE = /^(?:\x89PNG|\xff\xd8\xff|RIFF.{4}WEBP)/s;

/**
 * Reads a paste, a file or a picture, as a source to go with `others`.
 * @param {Blob} content
 * @param {Kind} kind
 * @param {Source[]} others
 * @returns {Promise<Source>}
 */
export async function open(content, kind, others) {
  const head = new Uint8Array(await content.slice(0, 12).arrayBuffer());
  const isPicture = PICTURE.test(String.fromCharCode(...head));
  if (isPicture && others.filter((other) => other.tsv).length >= MAX_PICTURES) {
    throw new Refusal(word("tooManyPictures", { limit: MAX_PICTURES }));
  }
  const tsv = isPicture ? await engine.recognize(content) : undefined;
  const text = await engine.decode(tsv ? new Blob([tsv]) : content);
  if (!text.trim()) throw new Refusal(word(isPicture ? "noWords" : "noText"));
  const twin = others.find((other) => other.text === text);
  if (twin) throw new Refusal(word("alreadyHere", { name: label(twin) }));
  return { ...freeName(content, isPicture ? "picture" : kind, others), text, tsv };
}

/**
 * @param {Blob} content
 * @param {Kind} kind
 * @param {Source[]} others
 */
function freeName(content, kind, others) {
  // A form escapes these, and the report would then give another name.
  const file = content instanceof File && content.name.replace(/["\\\p{Cc}]/gu, "_");
  for (let number = 1; ; number++) {
    // A number after `.log` would mark an older part of the same log.
    const name = file ? (number > 1 ? `(${number}) ${file}` : file) : `${kind} ${number}`;
    if (others.every((other) => other.name !== name)) return { name, unnamed: file ? undefined : { kind, number } };
  }
}

/**
 * What the page calls a source.
 * @param {Source} source
 */
export function label({ name, unnamed }) {
  return unnamed ? word(unnamed.kind, { number: unnamed.number }) : name;
}

/**
 * @param {Source[]} sources
 * @param {import("./words.js").Language} language
 * @returns {Promise<Diagnosis>}
 */
export async function diagnose(sources, language) {
  const contents = sources.map(({ name, text, tsv }) => ({ name, content: tsv ?? text }));
  const [report, masked] = await Promise.all([engine.analyze(contents, language), mask(sources)]);
  return { report, masked };
}

/**
 * Masks the sources as one text, since one may give away a password that another shows with nothing to mark it.
 * @param {Source[]} sources
 * @returns {Promise<Masked[]>}
 */
async function mask(sources) {
  // The empty line keeps the start of a log from being taken for a file's signature.
  const all = linesOf(await engine.redact(["\n", ...sources.map(({ text }) => text)].join(""))).slice(1);
  return sources.map((source) => {
    const plain = linesOf(source.text);
    const lines = all.splice(0, plain.length);
    const secretLines = lines.flatMap((line, at) => (line === plain[at] ? [] : [at + 1]));
    return { source, lines, secretLines };
  });
}

/**
 * The source after an edit of its masked text. A line that was left alone gets its secret back, which the
 * other sources may need in order to be masked.
 * @param {Masked} masked
 * @param {string} edited
 * @returns {Source}
 */
export function withEdit({ source, lines, secretLines }, edited) {
  const plain = linesOf(source.text);
  const hidden = [...secretLines];
  const restored = linesOf(`${edited.trimEnd()}\n`).map((line) => {
    const place = hidden.findIndex((number) => lines[number - 1] === line);
    const [number] = place < 0 ? [] : hidden.splice(place, 1);
    return number ? plain[number - 1] : line;
  });
  return { ...source, text: `${restored.join("\n")}\n` };
}

/** @param {string} text */
function linesOf(text) {
  return text.split(/\r*\n/).slice(0, -1);
}
