// Checks a descriptor and makes a registration of it. It refuses only what Chromium does, since real pages are loose.

/** @import { Kind } from "./protocol.js" */
/** @import { Invoke, ProviderCallbacks, Registration } from "./types.js" */

import { createClient } from "./client.js";
import { invalidState, messageOf } from "./errors.js";
import { convertSchema } from "./schemas.js";
import { nextId } from "./state.js";

/** The names of a descriptor's members, for each kind. */
const MEMBERS = {
  tool: { key: "name", callback: "execute", input: "inputSchema" },
  resource: { key: "uri", callback: "read", input: "inputSchema" },
  prompt: { key: "name", callback: "get", input: "argsSchema" },
};
const TOOL_NAME = /^[\w.-]{1,128}$/;
const SECURE_URL =
  /^((https|wss|file|[\w-]+-extension):|\w+:\/\/(([^/]*\.)?localhost|127(\.\d+){3}|\[::1\])[:/])/;

/**
 * @param {Function} main the descriptor's `execute`, `read` or `get`
 * @param {Function} complete
 * @returns {Invoke}
 */
const invokePageCallback = (main, complete) => (callback, args, call) => {
  const client = createClient(call);
  if (callback === "read") return main(URL.parse(args.uri) ?? args.uri, args.params, client);
  return callback === "complete" ? complete(args, client) : main(args, client);
};

/**
 * @param {Kind} kind
 * @param {any} descriptor
 * @param {{has(key: string): boolean}} takenKeys
 * @param {ProviderCallbacks} [provided] given if the callbacks are in Python
 * @returns {Registration}
 */
export function createRegistration(kind, descriptor, takenKeys, provided) {
  const members = MEMBERS[kind];
  const { [members.key]: givenKey, [members.callback]: main, complete, description } = descriptor ?? {};
  if (givenKey === undefined) throw TypeError(`A ${kind} needs a ${members.key}.`);
  const key = `${givenKey}`;
  const subject = `The ${kind} "${key}"`;
  if (!provided && typeof main !== "function") {
    throw TypeError(`${subject} needs a function as ${members.callback}.`);
  }
  if (kind === "tool") {
    if (description === undefined) throw TypeError(`${subject} needs a description.`);
    if (!TOOL_NAME.test(key))
      throw invalidState(`${subject} needs a name of 1 to 128 letters, digits or _.-`);
    // A form's description may be empty.
    if (description === "" && !provided) throw invalidState(`${subject} needs a description.`);
  }
  if (kind === "resource" && key.match(REFUSED_URI)) {
    throw TypeError(`${subject} has a malformed or unsupported URI template.`);
  }
  if (takenKeys.has(key)) throw invalidState(`${subject} is already registered.`);

  /**
   * @param {string} member
   * @param {unknown} schema
   * @param {"input" | "output"} side
   */
  function readSchema(member, schema, side) {
    if (schema === undefined) return undefined;
    try {
      if (Object(schema) !== schema) throw Error("not an object");
      const { jsonSchema, parse } = convertSchema(schema, side);
      return { jsonSchema: JSON.parse(JSON.stringify(jsonSchema)), parse };
    } catch (error) {
      throw TypeError(`${subject} has an unusable ${member}: ${messageOf(error)}.`);
    }
  }
  const input = readSchema(members.input, descriptor[members.input], "input");
  const output = readSchema("outputSchema", descriptor.outputSchema ?? undefined, "output");
  const { name, title, annotations, mimeType, icons, _meta, unchecked } = descriptor;
  if (unchecked !== undefined && !Array.isArray(unchecked)) {
    throw TypeError(`${subject} needs a list of names as unchecked.`);
  }
  return {
    id: nextId(),
    kind,
    key,
    descriptor: JSON.stringify({
      name,
      title: kind === "tool" && title != null ? `${title}`.toWellFormed() : title,
      description: kind === "tool" ? `${description}` : description,
      annotations,
      mimeType,
      icons,
      _meta,
      unchecked,
      [members.key]: key,
      [members.input]: input?.jsonSchema,
      outputSchema: output?.jsonSchema,
    }),
    parsers: { input: input?.parse, output: output?.parse },
    ...(provided ?? { source: "page", completes: !!complete, invoke: invokePageCallback(main, complete) }),
  };
}

/**
 * A tool's descriptor for the standard's API. A Python or backend tool returns a whole MCP result there, of which its
 * `outputSchema` describes only one part.
 * @param {Registration} tool
 */
export function standardDescriptor({ descriptor, source }) {
  const { outputSchema, ...rest } = JSON.parse(descriptor);
  return outputSchema && source === "page" ? { ...rest, outputSchema } : rest;
}

/**
 * Check a list of origins that tools are shared with.
 * @param {Iterable<string>} [origins]
 */
export function checkOrigins(origins = []) {
  return [...origins].map((origin) => {
    if (SECURE_URL.test(`${URL.parse(origin)}`)) return origin;
    throw new DOMException(`"${origin}" is not a secure origin.`, "SecurityError");
  });
}
