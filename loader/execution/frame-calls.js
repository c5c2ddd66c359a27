// Calls a tool of another frame.

/** @import { Frame } from "../frames.js" */

import { messageOf, unknownError } from "../errors.js";
import { untilPageHide } from "../page-hide.js";

/**
 * @param {Frame | undefined} frame the tool's frame, if it has our script and this page's origin
 * @param {string} name
 * @param {unknown} input
 * @param {AbortSignal} [callerSignal]
 * @returns {Promise<unknown>}
 */
export function callFrame(frame, name, input, callerSignal) {
  const signal = untilPageHide(callerSignal);
  // A removed frame's promise runs only other frames' callbacks, so do not simply return it.
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    if (!frame || frame.window.closed) {
      throw unknownError(`The tool "${name}" is not in a frame of its origin that has the script.`);
    }
    frame.executeTool(name, input, signal).then(resolve, (error) => {
      // That frame's errors belong to its realm, so `instanceof` would fail here.
      const toOwnError = error?.name === "TypeError" ? TypeError : unknownError;
      reject(signal.aborted ? signal.reason : toOwnError(messageOf(error)));
    });
  });
}
