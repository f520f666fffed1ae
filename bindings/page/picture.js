// Finds a picture's words with tesseract.js. The page loads this, and tesseract, only for its first picture.

import { Refusal } from "./refusal.js";
import { word } from "./words.js";

/** @typedef {typeof import("./whyfail/native.js").prepare_picture} Prepare */

const MAX_PIXELS = 25_000_000;
/** A picture is enlarged no further than this, which is also the largest canvas on iOS. */
const MOST_ENLARGED = 16_000_000;
/** whyfail knows recognised text by this line, which tesseract.js leaves out. */
const HEADER = "level\tpage_num\tblock_num\tpar_num\tline_num\tword_num\tleft\ttop\twidth\theight\tconf\ttext\n";

/** @type {import("tesseract.js").Worker | undefined} */
let worker;

/**
 * @param {Blob} picture
 * @param {Prepare} prepare
 * @returns {Promise<string>} Tesseract's TSV.
 */
export async function recognize(picture, prepare) {
  const text = prepared(await pixelsOf(picture), prepare);
  if (!text) return HEADER;
  worker ??= await start().catch(() => undefined);
  if (!worker) throw new Refusal(word("notLoaded"));
  const { data } = await worker.recognize(text, {}, { text: false, tsv: true });
  return HEADER + (data.tsv ?? "");
}

/** @param {Blob} picture */
async function pixelsOf(picture) {
  const bitmap = await createImageBitmap(picture).catch(() => undefined);
  if (!bitmap || bitmap.width * bitmap.height > MAX_PIXELS)
    throw new Refusal(word("badPicture", { limit: MAX_PIXELS / 1e6 }));
  const context = canvas(bitmap.width, bitmap.height);
  context.drawImage(bitmap, 0, 0);
  return context.getImageData(0, 0, bitmap.width, bitmap.height);
}

/**
 * The terminal in a picture as black text on white, by the code that the command line uses.
 * @param {ImageData} picture
 * @param {Prepare} prepare
 */
function prepared(picture, prepare) {
  const text = prepare(new Uint8Array(picture.data.buffer), picture.width);
  if (!text) return undefined;
  const { width, rgba, scale } = text;
  text.free();
  const pixels = new ImageData(new Uint8ClampedArray(rgba), width);
  const small = canvas(width, pixels.height);
  small.putImageData(pixels, 0, 0);
  const factor = Math.min(scale, Math.sqrt(MOST_ENLARGED / (width * pixels.height)));
  const large = canvas(Math.ceil(width * factor), Math.ceil(pixels.height * factor));
  large.imageSmoothingQuality = "high";
  large.drawImage(small.canvas, 0, 0, large.canvas.width, large.canvas.height);
  return large.canvas;
}

/**
 * @param {number} width
 * @param {number} height
 */
function canvas(width, height) {
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error("This browser has no canvas");
  return context;
}

/** Every address is given, since tesseract.js would otherwise fetch its parts from a CDN. */
async function start() {
  const folder = new URL("tesseract", import.meta.url).href;
  /** @type {{default: typeof import("tesseract.js")}} */
  const { default: tesseract } = await import(`${folder}/tesseract.esm.min.js`);
  /** @type {import("tesseract.js").Worker} */
  const started = await new Promise((resolve, reject) => {
    const options = {
      workerPath: `${folder}/worker.min.js`,
      workerBlobURL: false,
      corePath: `${folder}/tesseract-core-simd-lstm.wasm.js`,
      langPath: folder,
      cacheMethod: "none",
      // A language that fails to load is told only here.
      errorHandler: reject,
    };
    tesseract.createWorker("eng+chi_sim", tesseract.OEM.LSTM_ONLY, options).then(resolve, reject);
  });
  await started.setParameters({
    tessedit_pageseg_mode: tesseract.PSM.SINGLE_BLOCK,
    tessedit_do_invert: "0",
    user_defined_dpi: "200",
  });
  return started;
}
