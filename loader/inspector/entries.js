// Lists the page's tools, resources and prompts over MCP, and says how to use each and where it came from.

/** @import { Kind } from "../protocol.js" */
/** @import { LoaderApi } from "../types.js" */
/** @import { Connection } from "./connection.js" */

import { fileName } from "../tool-host/tools-files.js";
import { messagesResult, resourceResult, toolResult } from "./results.js";
import { expand, variablesOf } from "./uri-templates.js";

/**
 * @typedef {object} Entry
 * @property {string} key its name or URI
 * @property {any} listed what the server's list says of it
 * @property {string} source
 * @property {import("./schemas.js").Schema} schema of its arguments
 * @property {string} action the label of its button
 * @property {string} method
 * @property {(args: any) => object} toParams
 * @property {(result: any) => HTMLElement[]} showResult
 */

/** @param {any} listed */
const toolEntry = (listed) => ({
  key: listed.name,
  schema: listed.inputSchema,
  action: "Call",
  method: "tools/call",
  toParams: (/** @type {unknown} */ args) => ({ name: listed.name, arguments: args }),
  showResult: toolResult,
});

/** @param {any} listed */
const resourceEntry = ({ uri, uriTemplate }) => ({
  key: uri ?? uriTemplate,
  schema: textArguments(variablesOf(uriTemplate ?? "").map((name) => ({ name }))),
  action: "Read",
  method: "resources/read",
  toParams: (/** @type {any} */ args) => ({ uri: uri ?? expand(uriTemplate, args) }),
  showResult: resourceResult,
});

/** @param {any} listed */
const promptEntry = (listed) => ({
  key: listed.name,
  schema: textArguments(listed.arguments ?? []),
  action: "Get",
  method: "prompts/get",
  toParams: (/** @type {unknown} */ args) => ({ name: listed.name, arguments: args }),
  showResult: messagesResult,
});

/** @param {{name: string, description?: string, required?: boolean}[]} list */
const textArguments = (list) => ({
  properties: Object.fromEntries(
    list.map(({ name, description }) => [name, { type: "string", description }]),
  ),
  required: list.filter(({ required }) => required).map(({ name }) => name),
});

const KINDS = {
  tool: { toEntry: toolEntry, lists: { "tools/list": "tools" } },
  resource: {
    toEntry: resourceEntry,
    lists: { "resources/list": "resources", "resources/templates/list": "resourceTemplates" },
  },
  prompt: { toEntry: promptEntry, lists: { "prompts/list": "prompts" } },
};

/**
 * @param {LoaderApi} loader
 * @param {Connection} connection
 * @param {Kind} kind
 * @returns {Promise<Entry[]>}
 */
export async function listEntries(loader, connection, kind) {
  const { toEntry, lists } = KINDS[kind];
  const requests = Object.entries(lists).map(
    async ([method, member]) => (await connection.request(method))[member],
  );
  return (await Promise.all(requests)).flat().map((listed) => {
    const entry = toEntry(listed);
    return { ...entry, listed, source: describeSource(loader, kind, entry.key) };
  });
}

/**
 * MCP does not say this, so it comes from the loader's registrations.
 * @param {LoaderApi} loader
 * @param {Kind} kind
 * @param {string} key
 */
function describeSource({ registrations, descendantFrames }, kind, key) {
  const registration = registrations[kind].get(key);
  if (!registration) {
    const frame = descendantFrames().find(({ tools }) => tools.has(key));
    return frame ? `Frame: ${frame.window.location.pathname}` : "The browser's registry";
  }
  const { source, place, fileUrl } = registration;
  if (source !== "python") return { form: "Form", backend: "Backend", page: "JavaScript" }[source];
  const [, url = fileUrl, line] = /^(.*), (line \d+)$/s.exec(place ?? "") ?? [];
  if (!url || url.startsWith("data:")) return "Python";
  // The name of `runPython`'s source is no URL, and has a "#".
  return `Python: ${URL.canParse(url) ? fileName(url) : url}, ${line ?? "as recorded"}`;
}
