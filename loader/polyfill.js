// The standard's `document.modelContext`, for browsers that have none.

import { checkOrigins } from "./descriptors.js";
import { invalidState } from "./errors.js";
import { defineEventHandlers } from "./events.js";
import { installForms } from "./forms.js";
import { allFrames, listFrameTools, thisFrame } from "./frames.js";
import { register, toolChangeListeners } from "./registrations.js";
import { page } from "./state.js";

const defineToolEvent = () =>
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

export const eventInterfaces = { ToolActivatedEvent: defineToolEvent(), ToolCancelEvent: defineToolEvent() };

/**
 * Find the frame that owns a tool from `getTools`, or throw what Chromium does.
 * @param {any} tool
 */
function findOwner({ name, description, origin: toolOrigin, window: owner }) {
  if ([name, description, toolOrigin, owner?.closed].includes(undefined)) {
    throw TypeError("executeTool takes a tool from getTools().");
  }
  const parsedOrigin = URL.parse(toolOrigin)?.origin ?? "null";
  if (parsedOrigin === "null" && location.protocol !== "file:") {
    throw new DOMException(`The tool "${name}" has an opaque origin.`, "NotSupportedError");
  }
  if (owner.closed) throw invalidState(`The frame of the tool "${name}" was removed.`);
  const frame = allFrames().find((frame) => frame.window === owner);
  if (frame && [origin, location.origin].includes(parsedOrigin)) return frame;
  throw new DOMException(
    `The tool "${name}" is not in a frame of this origin that has the script.`,
    "UnknownError",
  );
}

class ModelContext extends EventTarget {
  constructor() {
    if (page.polyfill) throw TypeError("Illegal constructor");
    super();
  }

  /** Being private, this also throws if `this` is not the context. */
  #checkIsActive() {
    if (!top) throw invalidState("The frame was removed.");
  }

  /**
   * @param {unknown} tool
   * @param {any} options
   */
  async registerTool(tool, options = {}) {
    this.#checkIsActive();
    await register("tool", tool, options);
  }

  /** @param {any} options */
  async getTools(options = {}) {
    checkOrigins(options?.fromOrigins);
    this.#checkIsActive();
    const lists = await Promise.all(allFrames().map(listFrameTools));
    return lists.flat().sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
  }

  /**
   * @param {any} tool
   * @param {unknown} input
   * @param {any} options
   */
  async executeTool(tool, input = {}, options = {}) {
    this.#checkIsActive();
    const result = findOwner(tool).executeTool(`${tool.name}`, input, options?.signal);
    // Once a frame is removed, its promises run only callbacks of other frames, so do not simply return one.
    return new Promise((resolve, reject) => result.then(resolve, reject));
  }
}

/** Create the polyfill and, in a secure context, put it on `document`. It stays for the life of the page. */
export function installPolyfill() {
  const polyfill = new ModelContext();
  page.polyfill = polyfill;
  defineEventHandlers(ModelContext.prototype, ["toolchange", "toolactivated", "toolcancel"]);
  for (const name of ["registerTool", "getTools", "executeTool"]) {
    Object.defineProperty(ModelContext.prototype, name, { enumerable: true });
  }
  toolChangeListeners.add(() => {
    for (const frame of allFrames()) frame.onToolChange(thisFrame);
  });
  installForms();
  if (!isSecureContext) return;
  for (const [name, value] of Object.entries({ ModelContext, ...eventInterfaces })) {
    Object.defineProperty(value.prototype, Symbol.toStringTag, { value: name, configurable: true });
    Object.defineProperty(value, "name", { value: name });
    Object.defineProperty(window, name, { value, configurable: true, writable: true });
  }
  Object.defineProperty(Document.prototype, "modelContext", {
    get: () => polyfill,
    configurable: true,
    enumerable: true,
  });
}
