// Cancels this page's calls when it goes away.

import { unknownError } from "./errors.js";

/** @type {AbortController | undefined} */
let pageHide;

function onPageHide() {
  const controller = pageHide;
  pageHide = undefined;
  controller?.abort(unknownError("The page navigated away."));
}

/**
 * Return a signal that aborts with the caller's, or when the page goes away.
 * @param {AbortSignal} [signal]
 */
export function untilPageHide(signal) {
  pageHide ??= new AbortController();
  addEventListener("pagehide", onPageHide);
  return AbortSignal.any(signal ? [signal, pageHide.signal] : [pageHide.signal]);
}
