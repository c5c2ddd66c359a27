// What both entry scripts do: offer Python its stand-in, offer the page `WebMCP`, and initialise unless told not to.

/** @import { Kind, Receive } from "./types.js" */

import { describe } from "./descriptors.js";
import { add, byId, held, page, remove } from "./entries.js";
import { toolsChanged } from "./events.js";
import { forms } from "./forms.js";
import { cleanupWebModelContext, initializeWebModelContext } from "./install.js";
import { abort, invoke } from "./invoke.js";
import { link, messageOf, request, serve, settle, tell } from "./link.js";
import { attributes, autoInitialize, word } from "./options.js";
import { core, fire, framed, peer } from "./standard.js";
import { mocks } from "./wrapper.js";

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

/** What Python uses of the loader. `browser/loader.py` is its other half. */
const standIn = {
  version: VERSION,
  api,
  page,
  serve,
  settle,
  abort,
  fire,
  ...forms,
  framed,
  attached: () => !!link.receive,
  postUp: (/** @type {unknown} */ data, /** @type {string} */ to) => parent.postMessage(data, to),
  core: () => core,
  peer: () => core && peer,
  /** @param {Receive} receive */
  attach(receive) {
    link.receive = receive;
    link.state = "starting";
    tell("mocks", 0, JSON.stringify([...mocks]));
    tell("attach", 0, JSON.stringify(attributes));
  },
  /** @type {(call: number, id: number, callback: string, name: string, text: string) => void} */
  invoke: (call, id, callback, name, text) =>
    void invoke(call, byId.get(id) ?? (id ? link.bound : undefined), callback, name, text),
  /**
   * Register for Python. Gives the new entry's id, or the reason why there is none.
   * @param {Kind} kind
   * @param {string} text
   */
  offer(kind, text) {
    try {
      const entry = describe(kind, JSON.parse(text), (key) => held[kind].has(key), true);
      add(entry).catch((error) => console.error(`pywebmcp: "${entry.key}" was refused.`, error));
      return entry.id;
    } catch (error) {
      return messageOf(error);
    }
  },
  withdraw: (/** @type {number} */ id) => remove(byId.get(id)),
  /** @param {string} text the tools that only Python knows of */
  showForeign(text) {
    page.foreign = JSON.parse(text);
    toolsChanged();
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
    console.error(
      "pywebmcp: Python cannot start from a file: address. Serve the bundle over HTTP, as `pywebmcp demo` does.",
    );
  }
  // The first runtime keeps the name: @mcp-b/global, loaded later, stands down but still assigns to it.
  const names = { ...api, ...global.WebMCP };
  global.WebMCP = names;
  Reflect.defineProperty(window, "WebMCP", { get: () => names, set() {} });
  if (autoInitialize()) initializeWebModelContext();
  return api;
}
