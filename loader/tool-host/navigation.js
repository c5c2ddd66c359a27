// Carries out `page.navigate`, once the page's open calls are answered.

/** @import { LoaderApi } from "../types.js" */

import { messageOf } from "../errors.js";
import { logProblem } from "../problems.js";
import { yieldToPage } from "../boot/tasks.js";

/** A call that takes longer is interrupted, so that it cannot keep the page from leaving. */
const MAX_WAIT_MS = 10_000;

/** Where the page will go. As with `location.assign`, the last address wins. @type {URL | undefined} */
let destination;

/**
 * @param {LoaderApi} loader
 * @param {string} url
 */
export async function navigate({ openCalls }, url) {
  try {
    const isWaiting = !!destination;
    destination = new URL(url, document.baseURI);
    if (isWaiting) return;
    await untilAnswered(openCalls);
    const address = destination;
    destination = undefined;
    location.assign(address);
  } catch (error) {
    logProblem("error", `page.navigate could not go to its address: ${messageOf(error)}`);
  }
}

/** @param {LoaderApi["openCalls"]} openCalls */
async function untilAnswered(openCalls) {
  const deadline = AbortSignal.timeout(MAX_WAIT_MS);
  const timedOut = new Promise((resolve) => deadline.addEventListener("abort", resolve));
  do {
    await Promise.race([Promise.allSettled(openCalls), timedOut]);
    // A result is posted before the first of these tasks, and so is received before the second.
    await yieldToPage();
    await yieldToPage();
  } while (openCalls.size && !deadline.aborted);
}
