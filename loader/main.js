// What both entry scripts do: offer Python its stand-in, offer the page `WebMCP`, and initialise unless told not to.

/** @import { Kind } from "./types.js" */

import { describe } from "./descriptors.js";
import { add, held, page, remove } from "./entries.js";
import { toolsChanged } from "./events.js";
import { afterCall, agentSubmissions, findForms } from "./forms.js";
import { cleanupWebModelContext, initializeWebModelContext } from "./install.js";
import { invoke } from "./invoke.js";
import { link, messageOf, request, serve, sync } from "./link.js";
import { post } from "./messages.js";
import { attributes, autoInitialize, word } from "./options.js";
import { core, framed, interfaces, peer, toolsOf } from "./standard.js";
import { mocks, waits } from "./wrapper.js";

const api = {
  initializeWebModelContext,
  cleanupWebModelContext,
  async start() {
    initializeWebModelContext();
    await request("start");
  },
  /** @param {string} source */
  async runPython(source) {
    link.python = true;
    initializeWebModelContext();
    await request("python", `${source}`);
  },
};

/** What Python uses of the loader. `browser/runtime.py` is its other half. */
const standIn = {
  version: VERSION,
  api,
  page,
  serve,
  link,
  attributes,
  mocks,
  invoke,
  remove,
  sync,
  toolsChanged,
  interfaces,
  agentSubmissions,
  findForms,
  afterCall,
  framed,
  toolsOf,
  waits,
  post,
  core: () => core,
  peer: () => core && peer,
  /**
   * Register for Python. A refusal is returned as text, since the FFI garbles a thrown DOMException.
   * @param {Kind} kind
   * @param {unknown} descriptor
   */
  offer(kind, descriptor) {
    try {
      const entry = describe(kind, descriptor, held[kind], true);
      add(entry);
      return entry;
    } catch (error) {
      return messageOf(error);
    }
  },
};

/**
 * @param {string} url the script's address
 * @param {Element | null | undefined} tag
 * @returns {typeof api}
 */
export function load(url, tag) {
  const global = /** @type {any} */ (window);
  if (global.__pywebmcp) return global.__pywebmcp.api;
  Object.defineProperty(window, "__pywebmcp", { value: standIn });
  for (const { name, value } of tag?.attributes ?? []) {
    if (name.startsWith("data-webmcp-")) attributes[name.slice(12)] = value;
  }
  Object.assign(link, {
    url,
    hosted: word("boot") === "host",
    python: !!word("python") || word("boot") === "host",
  });
  if (url.startsWith("file:") && !link.hosted) {
    console.error("pywebmcp: Python cannot start from file:. Serve the bundle over HTTP.");
  }
  // The first runtime keeps the name: @mcp-b/global, loaded later, stands down but still assigns to it.
  const names = { ...api, ...global.WebMCP };
  global.WebMCP = names;
  Reflect.defineProperty(window, "WebMCP", { get: () => names, set() {} });
  if (autoInitialize()) initializeWebModelContext();
  return api;
}
