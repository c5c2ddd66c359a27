// Reads `data-webmcp-thread`. This must work before Python starts, since it says where that is.

/** @import { LoaderApi, Thread } from "../types.js" */

/** @type {Thread[]} */
const THREADS = ["page", "worker", "shared"];

/**
 * @param {LoaderApi} loader
 * @returns {{thread?: Thread, problem?: string}}
 */
export function readThread({ attributes, python }) {
  const keyword = attributes.thread?.trim().toLowerCase() || "page";
  const thread = THREADS.find((each) => each === keyword);
  if (!thread) {
    return { problem: `data-webmcp-thread is "${attributes.thread}". Use one of: ${THREADS.join(", ")}.` };
  }
  if (thread !== "page" && python.usesPagePyodide) {
    const problem = `data-webmcp-boot="host" uses the page's own Python, so it cannot have data-webmcp-thread="${thread}".`;
    return { problem };
  }
  return { thread };
}
