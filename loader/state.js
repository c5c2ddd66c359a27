// The loader's state, apart from the registrations.

/** @import { Installation } from "./types.js" */

/** @type {{installation?: Installation, polyfill?: EventTarget, hasToolCallListener?: boolean, onCallEnd?: () => void}} */
export const page = {};

/** The testing API's mocks as JSON text, by tool name. Setting one does not start Python. @type {Map<string, string>} */
export const mocks = new Map();

/** The calls, as JSON text, that come before those in the server's history. @type {string[]} */
export const callHistory = [];

/** An id for each pending promise of `waitForToolsUntil`. @type {Set<number>} */
export const pendingWaits = new Set();

/** What `WebMCP.expose` was given, by name. @type {Map<string, unknown>} */
export const exposed = new Map();

/** The calls that are not answered yet. `page.navigate` waits for them. @type {Set<Promise<unknown>>} */
export const openCalls = new Set();

/** @param {Promise<unknown>} call */
export function trackCall(call) {
  function forget() {
    openCalls.delete(call);
    page.onCallEnd?.();
  }
  openCalls.add(call);
  call.then(forget, forget);
  return call;
}

let lastId = 0;
export const nextId = () => ++lastId;
