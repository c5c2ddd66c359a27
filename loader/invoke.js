// The last step of every call, and the only one that touches the page's live objects.

/** @import { Entry } from "./types.js" */

import { faces } from "./events.js";
import { link, messageOf, request, tell } from "./link.js";

/** A schema's own parser refused a value. The cause says on which side of the call. */
class Unfit extends Error {}

/** Stands for a result where Python has the callback, or nobody has. */
export const UNANSWERED = {};

/**
 * What can be asked of the MCP client behind a call, or of whichever client is there if `call` is 0.
 * @param {number} call
 */
export function asking(call) {
  /** @param {string} method */
  const ask =
    (method) =>
    async (/** @type {object} */ params = {}, /** @type {any} */ options = {}) => {
      if (link.state !== "serving") throw Error(`${method} needs an MCP client, and none is connected.`);
      return request("ask", [call, method, params, options.key], options.signal);
    };
  return {
    elicitInput: ask("elicitation/create"),
    createMessage: ask("sampling/createMessage"),
    listRoots: ask("roots/list"),
  };
}

/**
 * @param {Entry | undefined} entry
 * @param {"input" | "output"} side
 * @param {unknown} given
 */
async function parse(entry, side, given) {
  const { value, issues } = (await entry?.[side]?.(given)) ?? { value: given };
  if (!issues) return value;
  const lines = issues.map(
    ({ path = [], message }) =>
      `${path.map((/** @type {any} */ p) => p?.key ?? p).join(".") || side}: ${message}`,
  );
  throw new Unfit(lines.join("; "), { cause: side });
}

/**
 * Fire `toolcall`, and give a list that holds a listener's answer if there is one.
 * @param {string} name
 * @param {unknown} args
 */
function announce(name, args) {
  /** @type {unknown[]} */
  const answers = [];
  const event = Object.assign(new Event("toolcall", { cancelable: true }), {
    name,
    arguments: args,
    /** @param {unknown} answer */
    respondWith(answer) {
      if (answers.length || !event.eventPhase) throw Error("Call respondWith once, before any await.");
      answers.push(answer);
    },
  });
  for (const face of faces) face.dispatchEvent(event);
  if (!event.defaultPrevented) return [];
  if (!answers.length) throw Error(`The page refused the call to "${name}".`);
  return answers;
}

/**
 * Run a callback of an entry, and give what it gives.
 * @param {Entry | undefined} entry
 * @param {string} callback
 * @param {string} name
 * @param {any} given
 * @param {AbortSignal | undefined} signal
 * @param {number} call Python's id for the call, or 0 if the browser made it
 */
export async function run(entry, callback, name, given, signal, call) {
  const client = {
    signal,
    requestUserInteraction: async (/** @type {() => unknown} */ interact) => interact(),
    reportProgress: (/** @type {unknown[]} */ ...report) => tell("progress", call, report),
    log: (/** @type {unknown[]} */ ...report) => tell("log", call, report),
    get clientCapabilities() {
      return tell("capabilities", call) ?? {};
    },
    ...asking(call),
  };
  const own = entry?.callbacks?.[callback];
  // The await also keeps the page's code from running inside Python's stack.
  const args = await parse(callback === "complete" ? undefined : entry, "input", given);
  if (callback === "read") return own(URL.parse(args.uri) ?? args.uri, args.params, client);
  if (callback !== "execute") return own(args, client);
  const answers = announce(name, args);
  if (!answers.length && !own) return UNANSWERED;
  const result = await (answers.length ? answers[0] : own(args, client));
  if (!entry?.output || result?.isError) return result;
  if (!Array.isArray(result?.content)) return parse(entry, "output", result);
  return { ...result, structuredContent: await parse(entry, "output", result.structuredContent) };
}

/**
 * Run a call for Python, and tell it the outcome as a kind and a text. The kind of a result is its type.
 * @param {number} call
 * @param {Entry | undefined} entry
 * @param {string} callback
 * @param {string} name
 * @param {string} text the arguments
 */
export function invoke(call, entry, callback, name, text) {
  const controller = new AbortController();
  run(entry, callback, name, JSON.parse(text), controller.signal, call)
    .then((value) => {
      const type = value === UNANSWERED ? "unanswered" : typeof value;
      return [type, type === "object" || type === "string" ? JSON.stringify(value) : String(value)];
    })
    .catch((error) => [error instanceof Unfit ? error.cause : "thrown", messageOf(error)])
    .then((outcome) => tell("outcome", call, ...outcome));
  return controller;
}
