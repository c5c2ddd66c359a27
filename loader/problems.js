// Logs warnings and errors, and keeps them for an inspector that may be opened later.
// Each module is built with its own copy of this file, so the list is on `window.__pywebmcp`.

import { messageOf } from "./errors.js";

const MAX_PROBLEMS = 100;

/** @param {string} text */
export function rememberProblem(text) {
  const { problems } = /** @type {any} */ (window).__pywebmcp;
  if (problems.push(text) > MAX_PROBLEMS) problems.shift();
}

/**
 * @param {"warn" | "error"} level
 * @param {string} text
 */
export function logProblem(level, text) {
  console[level](`pywebmcp: ${text}`);
  rememberProblem(text);
}

/**
 * Wrap a function so that the inspector learns of what it throws, even if the page catches that.
 * @template {unknown[]} Args
 * @template Result
 * @param {(...args: Args) => Result} work
 * @returns {(...args: Args) => Result}
 */
export function rememberingErrors(work) {
  return (...args) => {
    try {
      return work(...args);
    } catch (error) {
      rememberProblem(messageOf(error));
      throw error;
    }
  };
}
