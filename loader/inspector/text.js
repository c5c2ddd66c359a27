// Shows text, JSON and sizes.

import { button, element } from "./dom.js";

/** Laying out megabytes of text would freeze the page. */
const MAX_SHOWN_LENGTH = 20_000;

/** @param {string} text */
export function textBlock(text) {
  const block = element("pre", { tabIndex: -1 }, text.slice(0, MAX_SHOWN_LENGTH));
  if (text.length > MAX_SHOWN_LENGTH) {
    const showAll = () => {
      block.textContent = text;
      block.focus({ preventScroll: true });
    };
    block.append("… ", button(`Show all ${text.length.toLocaleString("en")} characters`, showAll));
  }
  return block;
}

/** @param {unknown} value */
export const jsonBlock = (value) => textBlock(JSON.stringify(value, null, 2) ?? "undefined");

/** @param {number} bytes */
export function formatBytes(bytes) {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 999_500 ? `${Math.round(bytes / 1000)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/**
 * `JSON.parse`, which refuses an integer that it would round.
 * @param {string} text
 */
export const parseJson = (text) =>
  JSON.parse(text, (_key, value, /** @type {{source?: string} | undefined} */ context = undefined) => {
    const source = context?.source ?? "";
    if (typeof value === "number" && !Number.isSafeInteger(value) && /^-?\d+$/.test(source)) {
      throw RangeError(`JavaScript would round ${source}. Send it as a string.`);
    }
    return value;
  });
