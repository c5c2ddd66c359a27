// The standard's ModelContext, for browsers that have none.

import { checkOrigins, invalidState } from "./descriptors.js";
import { held, list, register, watchers } from "./entries.js";
import { addHandlers } from "./events.js";
import { findForms, installForms } from "./forms.js";
import { link, request, tell } from "./link.js";

const HINTS = ["consequentialHint", "debugging", "readOnlyHint", "untrustedContentHint"];

/** Our polyfill, once it is made. @type {ModelContext | undefined} */
export let core;

/**
 * The stand-ins of a window and of the same-origin frames under it.
 * @param {any} root
 * @returns {any[]}
 */
function gather(root) {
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
export const pythonKnowsMore = () => link.python || (!!core && findForms(document).length > 0);

/** What the polyfills of other frames use of this one. */
export const peer = {
  window: globalThis,
  held,
  request,
  pythonKnowsMore,
  /** @param {object} owner */
  changed(owner) {
    core?.dispatchEvent(new Event("toolchange"));
    if (owner !== peer) tell("below");
  },
};

/** `window.frames` leaves out a frame in a shadow root, which must still find itself. */
const peers = () => [...new Set([...gather(top), ...gather(window)])];

/**
 * Ask a frame's Python. A removed frame runs no callbacks, so only this frame's wait on the answer.
 * @param {typeof peer} frame
 * @param {Parameters<typeof request>} given
 */
const ask = (frame, ...given) =>
  new Promise((resolve, reject) => frame.request(...given).then(resolve, reject));

/** @param {typeof peer} frame */
export async function toolsOf(frame) {
  if (frame.pythonKnowsMore()) await ask(frame, "refresh").catch(() => {});
  return list("tool", frame.held).map(
    ({ name, title, description, inputSchema, outputSchema, annotations }) => ({
      ...(annotations && {
        annotations: Object.fromEntries(HINTS.map((hint) => [hint, !!annotations[hint]])),
      }),
      description,
      ...(inputSchema && { inputSchema }),
      name,
      origin,
      ...(outputSchema && { outputSchema }),
      title: `${title ?? ""}`,
      window: frame.window,
    }),
  );
}

const toolEvent = () =>
  class extends Event {
    /**
     * @param {string} type
     * @param {EventInit & {toolName?: string}} init
     */
    constructor(type, init = {}) {
      super(type, init);
      this.toolName = `${init?.toolName ?? ""}`;
    }
  };

export const interfaces = { ToolActivatedEvent: toolEvent(), ToolCancelEvent: toolEvent() };

class ModelContext extends EventTarget {
  constructor() {
    if (core) throw TypeError("Illegal constructor");
    super();
  }

  /** Being private, this also refuses a `this` that is not the context. */
  #peers() {
    if (!top) throw invalidState("The frame was removed.");
    return peers();
  }

  /**
   * @param {unknown} tool
   * @param {any} options
   */
  async registerTool(tool, options = {}) {
    this.#peers();
    await register("tool", tool, options);
  }

  /** @param {any} options */
  async getTools(options = {}) {
    checkOrigins(options?.fromOrigins);
    const lists = await Promise.all(this.#peers().map(toolsOf));
    return lists.flat().sort((a, b) => +(a.name > b.name) - +(a.name < b.name));
  }

  /**
   * The owner's Python checks the call. With no owner, ours says what is wrong.
   * @param {any} tool
   * @param {any} input
   * @param {any} options
   */
  async executeTool(tool, input = {}, options = {}) {
    const { name, description, origin, window: home } = tool;
    const owner = this.#peers().find((frame) => frame.window === home);
    const call = {
      name,
      description,
      origin,
      closed: home?.closed,
      found: !!owner,
      type: typeof input,
      input,
    };
    return ask(owner ?? peer, "execute", call, options?.signal, owner?.held.tool.get(name));
  }
}

/** Make the polyfill and, in a secure context, put it on `document`. It stays there for the life of the page. */
export function installCore() {
  core = new ModelContext();
  addHandlers(ModelContext.prototype, ["toolchange", "toolactivated", "toolcancel"]);
  for (const name of ["registerTool", "getTools", "executeTool"])
    Object.defineProperty(ModelContext.prototype, name, { enumerable: true });
  watchers.add(() => {
    for (const frame of peers()) frame.changed(peer);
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
