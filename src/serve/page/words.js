// The page's own wording. The advice comes from the engine, already in the chosen language.

import messages from "./messages.js";

/** @typedef {"en" | "zh"} Language */

/**
 * The names of the blanks in a message.
 * @template Text
 * @typedef {Text extends `${string}{${infer Name}}${infer Rest}` ? Name | Names<Rest> : never} Names
 */

/**
 * @template {keyof typeof messages} Key
 * @typedef {Names<(typeof messages)[Key]["en"]>} Blank
 */

/**
 * The key of a message with no blank.
 * @typedef {{[Key in keyof typeof messages]: [Blank<Key>] extends [never] ? Key : never}[keyof typeof messages]} Word
 */

/** @returns {Language} */
export function language() {
  return document.documentElement.lang === "zh" ? "zh" : "en";
}

/**
 * A message in the page's language, with its blanks filled in.
 * @template {keyof typeof messages} Key
 * @param {Key} key
 * @param {[Blank<Key>] extends [never] ? [] : [Record<Blank<Key>, string | number>]} values
 * @returns {string}
 */
export function word(key, ...values) {
  /** @type {Record<string, string | number>} */
  const named = values[0] ?? {};
  return messages[key][language()].replace(/\{(\w+)\}/g, (_, name) => String(named[name]));
}
