// Cancels this page's calls to other frames when it goes away.

import { unknownError } from "../errors.js";

let pageHide = new AbortController();

addEventListener("pagehide", () => {
  pageHide.abort(unknownError("The page navigated away."));
  pageHide = new AbortController();
});

/**
 * Return a signal that aborts with the caller's, or when the page goes away.
 * @param {AbortSignal} [signal]
 */
export const untilPageHide = (signal) =>
  AbortSignal.any(signal ? [signal, pageHide.signal] : [pageHide.signal]);
