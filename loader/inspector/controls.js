// The controls for single values. One that is left empty reads as `undefined`.

import { messageOf } from "../errors.js";
import { element } from "./dom.js";
import { parseJson } from "./text.js";

/**
 * @typedef {object} Control
 * @property {HTMLElement} element
 * @property {() => unknown} read throws if what was typed cannot be sent
 */

/**
 * Unlike an <input>, it keeps the line breaks in pasted text. Enter still submits, and Shift+Enter breaks the line.
 * @param {string} value
 */
function textArea(value) {
  const area = element("textarea", { value, rows: 1, spellcheck: false, autocapitalize: "off" });
  area.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    area.form?.requestSubmit();
  };
  return area;
}

/**
 * @param {unknown} initial
 * @returns {Control}
 */
export function stringControl(initial) {
  const area = textArea(typeof initial === "string" ? initial : "");
  return { element: area, read: () => area.value || undefined };
}

/**
 * Text that is no number is sent as it is, so that the server says what it says to a client.
 * @param {unknown} initial
 * @returns {Control}
 */
export function numberControl(initial) {
  const value = typeof initial === "number" ? `${initial}` : "";
  const input = element("input", { value, autocomplete: "off" });
  function read() {
    const text = input.value.trim();
    // Only a string holds a large integer exactly.
    const isExact = /^[+-]?\d+$/.test(text)
      ? Number.isSafeInteger(Number(text))
      : Number.isFinite(Number(text));
    if (!text) return undefined;
    return isExact ? Number(text) : text;
  }
  return { element: input, read };
}

/**
 * @param {{value: unknown, label: string}[]} choices
 * @param {unknown} initial
 * @param {boolean} isRequired
 * @returns {Control}
 */
export function choiceControl(choices, initial, isRequired) {
  const all = isRequired ? choices : [{ value: undefined, label: "(left out)" }, ...choices];
  const select = element("select");
  for (const { value, label } of all) {
    select.append(element("option", { selected: JSON.stringify(value) === JSON.stringify(initial) }, label));
  }
  return { element: select, read: () => all[select.selectedIndex]?.value };
}

/**
 * @param {string} name for the error
 * @param {unknown} initial
 * @returns {Control & {element: HTMLTextAreaElement}}
 */
export function jsonControl(name, initial) {
  const value = JSON.stringify(initial, null, 2) ?? "";
  const area = element("textarea", { value, rows: 3, spellcheck: false, autocapitalize: "off" });
  function read() {
    try {
      return area.value.trim() ? parseJson(area.value) : undefined;
    } catch (error) {
      area.focus();
      throw Error(`${name} is not usable JSON: ${messageOf(error)}`);
    }
  }
  return { element: area, read };
}
