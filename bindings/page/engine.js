// What the page asks of whyfail, here of its WebAssembly build. It takes the place of the served page's engine.js.

import { Refusal } from "./refusal.js";
import { language, word } from "./words.js";

/** @type {import("./words.js").Word} Says where a paste goes. */
export const privacy = "staysInBrowser";

/** The page stands still while whyfail works, which for this much is a few seconds. */
const MAX_BYTES = 32 << 20;

/** It loads while the reader is still pasting. */
const loading = Promise.all([import("./whyfail/browser.js"), import("./whyfail/native.js")]).catch(() => undefined);

/**
 * @param {Blob} content
 * @returns {Promise<string>}
 */
export async function decode(content) {
  checkSize(content);
  const [, native] = await whyfail();
  const bytes = new Uint8Array(await content.arrayBuffer());
  try {
    return native.decode(bytes);
  } catch (thrown) {
    throw Array.isArray(thrown) ? refusal(thrown[1]) : thrown;
  }
}

/**
 * @param {Blob} picture
 * @returns {Promise<string>}
 */
export async function recognize(picture) {
  checkSize(picture);
  const [[, native], reader] = await Promise.all([whyfail(), import("./picture.js").catch(notLoaded)]);
  return reader.recognize(picture, native.prepare_picture);
}

/**
 * @param {string} text
 * @returns {Promise<string>}
 */
export async function redact(text) {
  checkSize(new Blob([text]));
  const [api] = await whyfail();
  return api.redact(text);
}

/**
 * @param {{name: string, content: string}[]} sources
 * @param {import("./words.js").Language} lang
 * @returns {Promise<import("./report.js").Report>}
 */
export async function analyze(sources, lang) {
  checkSize(new Blob(sources.map(({ content }) => content)));
  const [api] = await whyfail();
  try {
    return /** @type {import("./report.js").Report} */ (api.analyze(sources, { lang }));
  } catch (error) {
    throw error instanceof api.WhyfailError ? refusal(error.message) : error;
  }
}

async function whyfail() {
  return (await loading) ?? notLoaded();
}

/** @returns {never} */
function notLoaded() {
  throw new Refusal(word("notLoaded"));
}

/** @param {Blob} content */
function checkSize({ size }) {
  if (size > MAX_BYTES) throw new Refusal(word("tooLarge", { limit: MAX_BYTES >> 20 }));
}

/** @param {string} message The library's, which is only in English. */
function refusal(message) {
  return new Refusal(language() === "en" ? message : word("notText"));
}
