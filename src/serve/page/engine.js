// What the page asks of whyfail, here of its server. The static page has its own engine.js, with the same exports.

import { Refusal } from "./refusal.js";
import { language, word } from "./words.js";

/** @type {import("./words.js").Word} Says where a paste goes. */
export const privacy = "staysOnServer";

/** @type {number | undefined} */
let maxBytes;

/**
 * A file's text, unpacked and decoded as `analyze` would, or the lines that a picture's TSV stands for.
 * @param {Blob} content
 * @returns {Promise<string>}
 */
export async function decode(content) {
  return (await post("page/decode", content, content.size)).text();
}

/**
 * The words of a picture, as tesseract's TSV.
 * @param {Blob} picture
 * @returns {Promise<string>}
 */
export async function recognize(picture) {
  return (await post("v1/recognize", picture, picture.size)).text();
}

/**
 * @param {string} text
 * @returns {Promise<string>}
 */
export async function redact(text) {
  const body = new Blob([text]);
  return (await post("v1/redact", body, body.size)).text();
}

/**
 * @param {{name: string, content: string}[]} sources
 * @param {import("./words.js").Language} lang
 * @returns {Promise<import("./report.js").Report>}
 */
export async function analyze(sources, lang) {
  const form = new FormData();
  const files = sources.map(({ name, content }) => new File([content], name));
  for (const file of files) form.append("source", file);
  return (await post("v1/analyze", form, new Blob(files).size, lang)).json();
}

/**
 * @param {string} route
 * @param {Blob | FormData} body
 * @param {number} size
 */
async function post(route, body, size, lang = language()) {
  // A browser that is refused while it still sends shows only a broken connection.
  maxBytes ??= Number((await (await call("v1/health")).json()).max_bytes);
  if (size > maxBytes) throw new Refusal(word("tooLarge", { limit: maxBytes >> 20 }));
  return call(`${route}?lang=${lang}`, { method: "POST", body });
}

/**
 * @param {string} address
 * @param {RequestInit} [options]
 */
async function call(address, options) {
  const response = await fetch(address, options).catch(() => undefined);
  if (!response) throw new Refusal(word("unreachable"));
  if (response.ok) return response;
  // Only whyfail answers in JSON. Anything else is from a proxy before it.
  const refusal = await response.json().catch(() => undefined);
  if (typeof refusal?.error === "string") throw new Refusal(refusal.error);
  throw new Refusal(
    response.status === 413 ? word("tooLargeForProxy") : word("proxyRefused", { status: response.status }),
  );
}
