// The polyfill's `executeTool`: no validation, the result as text, and the standard's events.

/** @import { LoaderApi, Registration, StandardCall } from "../types.js" */

import { describeValidationError, messageOf, stackOf, unknownError } from "../errors.js";
import { rememberProblem } from "../problems.js";
import { callFrame } from "./frame-calls.js";
import { fireToolEvent } from "../server/tool-events.js";
import { recordCall } from "./history.js";

/** No call of the server has this id, so a request to the client is refused, and not sent to whichever is there. */
const NO_CLIENT = 0;

/**
 * Return the tool's input as JSON text, or throw the error that Chromium gives for it.
 * @param {StandardCall} call
 */
function readInput({ name, inputType, json, registration }) {
  // Chromium took JSON text at first, and callers still send it.
  const text = inputType === "string" ? JSON.parse(json) : json;
  let args;
  try {
    args = JSON.parse(text);
  } catch (error) {
    throw TypeError(`The input for "${name}" is not JSON: ${messageOf(error)}`);
  }
  if (inputType === "string" && registration?.source !== "python") refuseInexactIntegers(text);
  if (Object(args) === args) return text;
  // An object such as a Date passes Web IDL's check, and fails only once it is serialised.
  throw (inputType === "object" && args !== null ? unknownError : TypeError)(
    "A tool's input must be an object.",
  );
}

/** @param {string} json */
function refuseInexactIntegers(json) {
  // This finds each string and each number, so that digits within a string are passed over.
  for (const [token] of json.matchAll(/"(?:[^"\\]|\\.)*"|[\d.eE+-]+/g)) {
    if (/^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token))) {
      throw TypeError(`JavaScript would round the integer ${token}. Send it as a string.`);
    }
  }
}

/** @param {unknown} value */
const toText = (value) =>
  typeof value === "object" ? `${JSON.stringify(value)}` : String(value) || "Operation succeeded";

/**
 * Run a tool whose callback needs no Python.
 * @param {LoaderApi} loader
 * @param {Registration} tool
 * @param {unknown} args
 * @param {AbortSignal} signal
 */
async function runInPage(loader, tool, args, signal) {
  const { key } = tool;
  recordCall(loader, key, args);
  const mock = loader.mocks.get(key);
  if (mock) return toText(JSON.parse(mock));
  const call = { id: NO_CLIENT, signal, capabilities: null, isStandard: true };
  try {
    return toText(await loader.runCallback(tool, "execute", args, call));
  } catch (error) {
    let reason = messageOf(error);
    if (error instanceof loader.ValidationError) reason = describeValidationError(key, error);
    else if (!signal.aborted) rememberProblem(`"${key}" failed.\n${stackOf(error)}`);
    throw unknownError(`The tool "${key}" failed: ${reason}`);
  }
}

/**
 * These each have a task of their own, in Chromium's order: the callback, `toolactivated`, the result.
 * @param {LoaderApi} loader
 * @param {StandardCall} call
 * @returns {Promise<string | null>}
 */
async function execute(loader, call) {
  const { name, registration, signal, isFromFile } = call;
  const { nextTask } = loader;
  const json = readInput(call);
  if (!registration) throw unknownError(`Unknown tool: ${name}`);
  const { source } = registration;
  /** @param {"toolactivated" | "toolcancel"} event */
  function fire(event) {
    // A form fires its own events, once it has been filled.
    if (source !== "form") fireToolEvent(loader, { type: "tool_event", event, toolName: name });
  }
  const execution = new AbortController();
  const run = () =>
    source === "python" || source === "form"
      ? loader.request(
          { type: "execute_tool", name, json },
          { signal: execution.signal, registration, isFromFile },
        )
      : runInPage(loader, registration, JSON.parse(json), execution.signal);
  // The callback starts even if the caller has given up by then.
  const started = nextTask();
  const activated = started.then(nextTask).then(() => fire("toolactivated"));
  const result = started.then(run).finally(() => activated.then(nextTask));
  async function cancel() {
    await Promise.all([activated, nextTask()]);
    execution.abort();
    fire("toolcancel");
  }
  if (signal.aborted) cancel();
  signal.addEventListener("abort", cancel);
  return result.finally(() => signal.removeEventListener("abort", cancel));
}

/** @param {LoaderApi} loader */
export default function createExecutor(loader) {
  return { execute: (/** @type {StandardCall} */ call) => execute(loader, call), callFrame };
}
