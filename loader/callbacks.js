// The last steps of every call: the schema library's own checks, the `toolcall` event, and the callback.

/** @import { Callback } from "./protocol.js" */
/** @import { Call, Registration } from "./types.js" */

import { rememberCall } from "./early-start.js";
import { eventTargets } from "./events.js";
import { trackCall } from "./state.js";

/** Zod or another schema library refused a value. */
export class ValidationError extends Error {
  /**
   * @param {string} message
   * @param {"input" | "output"} side
   */
  constructor(message, side) {
    super(message);
    this.side = side;
  }
}

/**
 * @param {Registration} registration
 * @param {"input" | "output"} side
 * @param {unknown} given
 */
async function parse(registration, side, given) {
  const parser = registration.parsers[side];
  if (!parser) return given;
  const { value, issues } = await parser(given);
  if (!issues) return value;
  const lines = issues.map(({ path = [], message }) => {
    const field = path.map((/** @type {any} */ segment) => segment?.key ?? segment).join(".");
    return `${field || side}: ${message}`;
  });
  throw new ValidationError(lines.join("; "), side);
}

/**
 * Fire `toolcall`. If a listener answers the call, return its response.
 * @param {string} name
 * @param {unknown} args
 * @returns {{response: unknown} | undefined}
 */
export function dispatchToolCall(name, args) {
  /** @type {{response: unknown} | undefined} */
  let answer;
  const event = Object.assign(new Event("toolcall", { cancelable: true }), {
    name,
    arguments: args,
    /** @param {unknown} response */
    respondWith(response) {
      if (answer || !event.eventPhase) throw Error("Call respondWith once, before any await.");
      answer = { response };
    },
  });
  for (const target of eventTargets) target.dispatchEvent(event);
  if (!event.defaultPrevented) return undefined;
  if (!answer) throw Error(`The page refused the call to "${name}".`);
  return answer;
}

/**
 * Run one of a registration's callbacks, and return its result.
 * @type {typeof run}
 */
export const runCallback = (...args) => trackCall(run(...args));

/**
 * @param {Registration} registration
 * @param {Callback} callback
 * @param {unknown} given
 * @param {Call} call
 */
async function run(registration, callback, given, call) {
  if (callback === "execute") rememberCall(!!call.id, registration.source === "python");
  // The await also keeps the page's code from running inside Python's stack.
  const args = await (callback === "complete" ? given : parse(registration, "input", given));
  // A Python tool fires the event itself, once pydantic has checked the arguments.
  if (callback !== "execute" || registration.source === "python")
    return registration.invoke(callback, args, call);

  const answer = dispatchToolCall(registration.key, args);
  /** @type {any} */
  const result = await (answer ? answer.response : registration.invoke(callback, args, call));
  if (!registration.parsers.output || result?.isError) return result;
  if (!isMcpResult(result)) return parse(registration, "output", result);
  return { ...result, structuredContent: await parse(registration, "output", result.structuredContent) };
}

/**
 * Data may have a list named `content` too. `is_result` in core/results.py has the whole rule.
 * @param {any} value
 */
const isMcpResult = (value) =>
  Array.isArray(value?.content) &&
  ("structuredContent" in value ||
    value.content.some((/** @type {any} */ item) =>
      /^(text|image|audio|resource(_link)?)$/.test(item?.type),
    ));
