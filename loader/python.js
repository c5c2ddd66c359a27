// Starts Python on demand, and queues requests until it serves.

/** @import { ServerNotification } from "./protocol.js" */
/** @import { Interpreter, LoaderRequest, PromiseResolvers, PythonState, Records, RequestOptions, Runtime } from "./types.js" */

import { messageOf } from "./errors.js";
import { loadModule } from "./modules.js";
import { attributes } from "./options.js";
import { site } from "./site.js";

const MAX_QUEUED = 1000;

/** @type {PythonState} */
export const python = { state: "asleep" };

/** The module that talks to Python, once it has loaded. @type {Runtime | undefined} */
export let runtime;

/** @type {{deliver: () => void, reject: (error: Error) => void}[]} */
const queue = [];

export async function loadRuntime() {
  runtime = /** @type {Runtime} */ (await loadModule(RUNTIME_PATH));
  return runtime;
}

/**
 * If the records cannot be loaded, the files are run as if there were none.
 * @returns {Promise<Records | undefined>}
 */
export const loadRecords = async () =>
  (site.records || attributes.records) && python.hasTools && !python.usesPagePyodide
    ? Promise.all([site.records && loadModule(site.records), loadModule(PLACEHOLDERS_PATH)])
        .then(([records, match]) => match(records))
        .catch(() => {})
    : undefined;

/**
 * `pywebmcp.install()` calls this with the page's own interpreter.
 * @param {Interpreter} interpreter
 */
export function useInterpreter(interpreter) {
  python.pageInterpreter = interpreter;
  runtime?.connect(interpreter);
  startPython();
}

export async function startPython() {
  if (python.state === "starting" || python.state === "serving") return;
  python.state = "starting";
  try {
    await (await loadRuntime()).start();
  } catch (cause) {
    const error = Error(`pywebmcp: Python could not start. ${messageOf(cause)}`);
    python.state = "failed";
    python.failure = error.message;
    console.error(error.message);
    rejectQueued(error);
    return;
  }
  while (queue.length) queue.shift()?.deliver();
  python.state = "serving";
}

/** @param {Error} error */
export function rejectQueued(error) {
  for (const { reject } of queue.splice(0)) reject(error);
}

/**
 * Deliver now if Python serves. Otherwise start it, and deliver in order once it does.
 * @param {() => void} deliver
 * @param {(error: Error) => void} reject
 */
export function whenServing(deliver, reject) {
  if (python.state === "serving") {
    deliver();
  } else if (queue.length >= MAX_QUEUED) {
    reject(Error(`More than ${MAX_QUEUED} requests wait for Python to start.`));
  } else {
    queue.push({ deliver, reject });
    startPython();
  }
}

/** Start Python, and resolve once it serves or has failed to start. */
export const untilServing = () => new Promise((resolve) => whenServing(() => resolve(undefined), resolve));

/**
 * Tell the server, if it is running. This never starts Python.
 * @param {ServerNotification} message
 * @param {unknown} [payload] a `transport_message`'s, as the client posted it
 */
export const notify = (message, payload) => runtime?.notify(message, payload);

/**
 * A promise that also rejects as soon as the signal aborts.
 * @param {AbortSignal | undefined} signal
 * @param {(promise: PromiseResolvers) => void} start
 * @returns {Promise<any>}
 */
export function abortable(signal, start) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const onAbort = () => reject(signal?.reason);
    /** @param {(value: any) => void} settle */
    const withCleanup = (settle) => (/** @type {unknown} */ value) => {
      signal?.removeEventListener("abort", onAbort);
      settle(value);
    };
    signal?.addEventListener("abort", onAbort);
    start({ resolve: withCleanup(resolve), reject: withCleanup(reject) });
  });
}

/**
 * Send Python a request of the page, and return its result.
 * @param {LoaderRequest} message
 * @param {RequestOptions} [options]
 */
export const request = (message, options = {}) =>
  abortable(options.signal, (promise) => {
    const isFromFile = runtime?.isCalledByFile();
    whenServing(() => runtime?.request(message, { isFromFile, ...options }, promise), promise.reject);
  });

/**
 * A page's value as the `json` of a message.
 * @param {unknown} value
 */
export const toJson = (value) => JSON.stringify(value) ?? "null";
