// The line to Python: waking it, holding work until it serves, and passing on the page's requests.

/** @import { Entry, Link, Receive } from "./types.js" */

const MAX_HELD = 1000;
const BOOT_TIMEOUT_MS = 20_000;

/** @type {Link} */
export const link = {
  state: "asleep",
};

/** The entries that were added or removed, and that Python has not seen. @type {Set<Entry>} */
export const unsynced = new Set();

export function sync() {
  if (unsynced.size) link.receive?.("sync", unsynced);
}

/** @type {[deliver: () => void, refuse: (error: Error) => void][]} */
const held = [];
let attempts = 0;

/** @type {Receive} */
export function tell(op, ...details) {
  sync();
  // The FFI copies a string letter by letter, and bytes all at once.
  const pack = (/** @type {any} */ detail) =>
    typeof detail === "string" && detail.length > 4096 ? new TextEncoder().encode(detail) : detail;
  return link.receive?.(op, ...details.map(pack));
}

/** @param {Error} error */
export function refuseHeld(error) {
  for (const [, refuse] of held.splice(0)) refuse(error);
}

export async function wake() {
  if (link.state === "starting" || link.state === "serving") return;
  link.state = "starting";
  if (link.hosted) return;
  // A browser remembers a failed import for as long as the page lives, so each attempt has its own address.
  const url = new URL(BOOT_PATH + (attempts++ ? `?retry=${attempts}` : ""), link.url).href;
  try {
    const boot = await new Promise((resolve, reject) => {
      const fail = () => reject(Error(`${url} did not load: check the file, CORS and script-src.`));
      setTimeout(fail, BOOT_TIMEOUT_MS);
      import(/* @vite-ignore */ /* webpackIgnore: true */ url).then(resolve, fail);
    });
    await boot.default({ python: link.python });
  } catch (cause) {
    const error = Error(`pywebmcp: Python could not start. ${messageOf(cause)}`);
    link.state = "failed";
    console.error(error.message);
    refuseHeld(error);
  }
}

/** Python calls this once the tools files have run. */
export function serve() {
  while (held.length) held.shift()?.[0]();
  link.state = "serving";
}

/**
 * Deliver now if Python serves. Otherwise wake it, and deliver in order when it does.
 * @param {() => void} deliver
 * @param {(error: Error) => void} refuse
 */
export function whenServing(deliver, refuse) {
  if (link.state === "serving") return deliver();
  if (held.length >= MAX_HELD)
    return refuse(Error(`More than ${MAX_HELD} requests wait for Python to start.`));
  held.push([deliver, refuse]);
  wake();
}

/**
 * Ask Python for something on the page's behalf.
 * @param {string} op
 * @param {unknown} [params]
 * @param {AbortSignal} [signal]
 * @param {Entry} [entry] what the request is bound to
 * @returns {Promise<any>}
 */
export const request = (op, params, signal, entry) =>
  new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const text = JSON.stringify([op, params]);
    // Python takes this listener off again.
    const abort = () => reject(signal?.reason);
    signal?.addEventListener("abort", abort);
    whenServing(() => tell("request", text, resolve, reject, signal, abort, entry), reject);
  });

/**
 * The text of whatever was thrown.
 * @param {any} thrown
 * @returns {string}
 */
export function messageOf(thrown) {
  try {
    return String(thrown?.message || (thrown?.constructor === Object ? JSON.stringify(thrown) : thrown));
  } catch {
    return "An unreadable error";
  }
}
