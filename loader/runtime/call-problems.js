// Keeps which call a warning or a traceback belongs to. A client names its call with "pywebmcp/traceId" in `_meta`.
// Nothing here is sent to a client: only code that runs in the page, the inspector's or the fixture's, can read it.

import { rememberProblem } from "../problems.js";

const MAX_CALL_PROBLEMS = 100;

/**
 * @param {string | null | undefined} traceId
 * @param {"log" | "warn" | "error"} level
 * @param {string} text
 */
export function rememberCallProblem(traceId, level, text) {
  rememberProblem(text);
  if (!traceId) return;
  const loader = /** @type {any} */ (window).__pywebmcp;
  loader.callProblems ??= [];
  if (loader.callProblems.push({ traceId, level, text }) > MAX_CALL_PROBLEMS) loader.callProblems.shift();
}

/** @param {string} traceId */
export function problemsOfCall(traceId) {
  /** @type {{traceId: string, text: string}[]} */
  const all = /** @type {any} */ (window).__pywebmcp.callProblems ?? [];
  return all.filter((problem) => problem.traceId === traceId).map(({ text }) => text);
}
