// A page's descriptor becomes an entry here, once. The check refuses only what Chromium refuses: real pages are loose.

/** @import { Entry, Kind } from "./types.js" */

import { messageOf } from "./link.js";
import { convert } from "./schemas.js";

/** For each kind: the member that identifies it, its callback, and its input schema. */
const MEMBERS = {
  tool: ["name", "execute", "inputSchema"],
  resource: ["uri", "read", "inputSchema"],
  prompt: ["name", "get", "argsSchema"],
};

/** @param {string} message */
export const invalidState = (message) => new DOMException(message, "InvalidStateError");

/**
 * @param {Kind} kind
 * @param {any} descriptor
 * @param {{has(key: string): boolean}} taken
 * @param {boolean} [python] Python has the callbacks
 * @returns {Entry}
 */
export function describe(kind, descriptor, taken, python) {
  const [identity, callback, input] = MEMBERS[kind];
  const { [identity]: given, [callback]: action, complete, description } = descriptor ?? {};
  if (given === undefined) throw TypeError(`A ${kind} needs a ${identity}.`);
  const key = `${given}`;
  const subject = `The ${kind} "${key}"`;
  if (!python && typeof action !== "function") throw TypeError(`${subject} needs a function as ${callback}.`);
  if (kind === "tool") {
    if (description === undefined) throw TypeError(`${subject} needs a description.`);
    if (!/^[\w.-]{1,128}$/.test(key))
      throw invalidState(`${subject} needs a name of 1 to 128 letters, digits or _.-`);
    if (description === "" && !python) throw invalidState(`${subject} needs a description.`);
  }
  if (taken.has(key)) throw invalidState(`${subject} is already registered.`);

  const { name, title, annotations, mimeType, icons, _meta } = descriptor;
  /** @type {Record<string, unknown>} */
  const meta = {
    name,
    title,
    description: kind === "tool" ? `${description}` : description,
    annotations,
    mimeType,
    icons,
    _meta,
    [identity]: key,
  };
  /**
   * @param {string} member
   * @param {"input" | "output"} side
   * @param {unknown} schema
   */
  const take = (member, side, schema) => {
    if (schema === undefined) return;
    try {
      if (Object(schema) !== schema) throw Error("not an object");
      const [json, parse] = convert(schema, side);
      meta[member] = JSON.parse(JSON.stringify(json));
      return parse;
    } catch (error) {
      throw TypeError(`${subject} has an unusable ${member}: ${messageOf(error)}.`);
    }
  };
  return {
    kind,
    key,
    input: take(input, "input", descriptor[input]),
    output: take("outputSchema", "output", descriptor.outputSchema ?? undefined),
    text: JSON.stringify(meta),
    callbacks: python ? undefined : { [callback]: action, complete },
  };
}

/**
 * Check a list of origins that tools are shared with.
 * @param {Iterable<string>} [origins]
 */
export function checkOrigins(origins = []) {
  return [...origins].map((origin) => {
    const secure =
      /^((https|wss|file|[\w-]+-extension):|\w+:\/\/(([^/]*\.)?localhost|127(\.\d+){3}|\[::1\])[:/])/;
    if (secure.test(`${URL.parse(origin)}`)) return origin;
    throw new DOMException(`"${origin}" is not a secure origin.`, "SecurityError");
  });
}
