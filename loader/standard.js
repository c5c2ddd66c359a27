// The standard's ModelContext, for browsers that have none.

import { checkOrigins } from "./descriptors.js";
import { held, list, register, watchers } from "./entries.js";
import { addHandlers } from "./events.js";
import { findForms, installForms } from "./forms.js";
import { link, request, tell } from "./link.js";

const HINTS = ["readOnlyHint", "untrustedContentHint", "consequentialHint", "debugging"];

/** Our polyfill, once it is made. @type {ModelContext | undefined} */
export let core;

/**
 * The stand-ins of a window and of the same-origin frames under it.
 * @param {any} root
 * @returns {any[]}
 */
export function gather(root) {
  const below = Array.from({ length: root.length }, (_, index) => gather(root[index])).flat();
  try {
    return root.__pywebmcp?.peer() ? [root.__pywebmcp.peer(), ...below] : below;
  } catch {
    // Reading a window of another origin throws.
    return below;
  }
}

/** The polyfills of the frames under this window. */
export const framed = () => gather(window).filter((frame) => frame !== peer);

/** Whether Python could know of tools in this document that the loader does not hold. */
export const pythonKnowsMore = () => link.python || (!!core && findForms().length > 0);

/** @param {string} message */
const unknownError = (message) => new DOMException(message, "UnknownError");

/** What the polyfills of other frames use of this one. */
export const peer = {
  window: globalThis,
  held,
  /** @param {object} owner */
  changed(owner) {
    core?.dispatchEvent(new Event("toolchange"));
    if (owner !== peer) tell("below");
  },
  async list() {
    if (pythonKnowsMore()) await request("refresh").catch(() => {});
    return list("tool").map(({ name, title, description, inputSchema, annotations }) => ({
      name,
      title: `${title ?? ""}`,
      description,
      ...(inputSchema && { inputSchema }),
      ...(annotations && {
        annotations: Object.fromEntries(HINTS.map((hint) => [hint, !!annotations[hint]])),
      }),
      origin,
      window,
    }));
  },
  /**
   * @param {string} name
   * @param {unknown} input
   * @param {AbortSignal} [signal]
   */
  execute: (name, input, signal) => request("execute", [name, input], signal, held.tool.get(name)),
};

/** @param {string} name */
const toolEvent = (name) =>
  ({
    [name]: class extends Event {
      /**
       * @param {string} type
       * @param {EventInit & {toolName?: string}} [init]
       */
      constructor(type, init) {
        super(type, init);
        this.toolName = `${init?.toolName ?? ""}`;
      }
    },
  })[name];

const interfaces = {
  ToolActivatedEvent: toolEvent("ToolActivatedEvent"),
  ToolCancelEvent: toolEvent("ToolCancelEvent"),
};

/**
 * @param {"toolactivated" | "toolcancel"} type
 * @param {string} toolName
 */
export function fire(type, toolName) {
  const Type = type === "toolcancel" ? interfaces.ToolCancelEvent : interfaces.ToolActivatedEvent;
  for (const target of [core, window]) target?.dispatchEvent(new Type(type, { toolName }));
}

class ModelContext extends EventTarget {
  constructor() {
    if (core) throw TypeError("Illegal constructor");
    super();
  }

  /**
   * @param {unknown} tool
   * @param {any} options
   */
  async registerTool(tool, options = {}) {
    await register("tool", tool, options);
  }

  /** @param {any} options */
  async getTools(options = {}) {
    checkOrigins(options?.fromOrigins);
    const lists = await Promise.all(gather(top).map((frame) => frame.list()));
    return lists.flat().sort((a, b) => +(a.name > b.name) - +(a.name < b.name));
  }

  /**
   * @param {any} tool
   * @param {any} input
   * @param {any} options
   */
  async executeTool(tool, input = {}, options = {}) {
    if (!tool?.window || [tool.name, tool.description, tool.origin].includes(undefined)) {
      throw TypeError("executeTool takes a tool from getTools().");
    }
    const given = typeof input === "string" && /^\s*[[{]/.test(input) ? JSON.parse(input) : input;
    if (!given || typeof given !== "object") throw TypeError("A tool's input must be an object.");
    const owner = gather(top).find((frame) => frame.window === tool.window);
    if (!owner || tool.origin !== origin) throw unknownError(`The tool "${tool.name}" is not there.`);
    return owner.execute(tool.name, given, options?.signal);
  }
}

/** Make the polyfill and, in a secure context, put it on `document`. It stays there for the life of the page. */
export function installCore() {
  core = new ModelContext();
  addHandlers(ModelContext.prototype, ["toolchange", "toolactivated", "toolcancel"]);
  watchers.add(() => {
    for (const frame of gather(top)) frame.changed(peer);
  });
  installForms();
  if (!isSecureContext) return;
  for (const [name, value] of Object.entries({ ModelContext, ...interfaces })) {
    Object.defineProperty(value.prototype, Symbol.toStringTag, { value: name, configurable: true });
    Object.defineProperty(value, "name", { value: name });
    Object.defineProperty(window, name, { value, configurable: true, writable: true });
  }
  Object.defineProperty(Document.prototype, "modelContext", {
    get: () => core,
    configurable: true,
    enumerable: true,
  });
}
