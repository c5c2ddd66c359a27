// The line to Python: waking it, holding work until it serves, and matching its answers to the page's requests.

/** @import { Entry, Receive } from "./types.js" */

const MAX_HELD = 1000;
const BOOT_TIMEOUT_MS = 20_000;

export const link = {
  /** @type {"asleep" | "starting" | "serving" | "failed"} */
  state: "asleep",
  /** The address of our script. */
  url: "",
  /** The page's own Pyodide runs us. */
  hosted: false,
  /** The page has tools written in Python. */
  python: false,
  /** @type {Receive | undefined} */
  receive: undefined,
  /** The entry that the request being delivered was bound to. It may have been removed since. @type {Entry | undefined} */
  bound: undefined,
  /** Tells Python of the writes that it has not seen. */
  sync() {},
};

/** @type {[deliver: () => void, refuse: (error: Error) => void][]} */
const held = [];
/** @type {Map<number, (failure: string, text: string) => void>} */
const pending = new Map();
let requests = 0;
let attempts = 0;

/** @type {Receive} */
export function tell(...message) {
  link.sync();
  return link.receive?.(...message);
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
      const fail = () =>
        reject(Error(`${url} did not load. Check that it is served, and that script-src allows it.`));
      setTimeout(fail, BOOT_TIMEOUT_MS);
      import(/* @vite-ignore */ /* webpackIgnore: true */ url).then(resolve, fail);
    });
    await boot.default({ python: link.python });
  } catch (cause) {
    const error = Error(`pywebmcp: Python could not start. ${messageOf(cause)}`, { cause });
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
export function request(op, params, signal, entry) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const id = ++requests;
    const text = JSON.stringify([op, params, entry?.record]);
    const end = () => {
      pending.delete(id);
      signal?.removeEventListener("abort", abort);
    };
    const abort = () => {
      reject(signal?.reason);
      end();
      tell("cancel", id);
    };
    pending.set(id, (failure, answer) => {
      end();
      if (!failure) resolve(answer ? JSON.parse(answer) : undefined);
      else reject(failure === "Error" ? Error(answer) : new DOMException(answer, failure));
    });
    signal?.addEventListener("abort", abort);
    whenServing(
      () => {
        link.bound = entry;
        if (pending.has(id)) tell("request", id, text);
        link.bound = undefined;
      },
      (error) => settle(id, "Error", error.message),
    );
  });
}

/**
 * Answer a request: with JSON text, or with an error's name and message.
 * @param {number} id
 * @param {string} failure
 * @param {string} text
 */
export function settle(id, failure, text) {
  pending.get(id)?.(failure, text);
}

/**
 * The text of whatever was thrown.
 * @param {any} thrown
 * @returns {string}
 */
export function messageOf(thrown) {
  try {
    return String(thrown?.message || (thrown?.constructor === Object ? JSON.stringify(thrown) : thrown));
  } catch {
    return "An unreadable value was thrown.";
  }
}
