// The standard's `document.modelContext`, for browsers that have none.

import { invalidState } from "./errors.js";
import { defineEventHandlers } from "./events.js";
import { installForms } from "./forms.js";
import { allFrames, thisFrame } from "./frames.js";
import { onSharingMessage } from "./permissions.js";
import { register, toolChangeListeners } from "./registrations.js";
import { installSelectors } from "./selectors.js";
import { executeTool, getTools } from "./standard.js";
import { page } from "./state.js";

const defineToolEvent = () =>
  class extends Event {
    /**
     * @param {string} type
     * @param {EventInit & {toolName?: string}} init
     */
    constructor(type, init = {}) {
      super(type, init);
      const { toolName = "" } = init ?? {};
      this.toolName = `${toolName}`;
    }
  };

export const eventInterfaces = { ToolActivatedEvent: defineToolEvent(), ToolCancelEvent: defineToolEvent() };

/** Only this module may construct a `ModelContext`. */
const CONSTRUCTOR_KEY = {};

class ModelContext extends EventTarget {
  /** @param {object} [key] */
  constructor(key = undefined) {
    if (key !== CONSTRUCTOR_KEY) throw TypeError("Illegal constructor");
    super();
  }

  /** Being private, this also throws if `this` is not a context. */
  #checkIsActive() {
    if (!top || this !== page.polyfill) throw invalidState("The document is not shown in a window.");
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
    this.#checkIsActive();
    return getTools(options);
  }

  /**
   * @param {any} tool
   * @param {unknown} input
   * @param {any} options
   */
  async executeTool(tool, input = {}, options = {}) {
    this.#checkIsActive();
    return executeTool(tool, input, options);
  }
}

/** Create the polyfill and, in a secure context, put it on `document`. It stays for the life of the page. */
export function installPolyfill() {
  const polyfill = new ModelContext(CONSTRUCTOR_KEY);
  page.polyfill = polyfill;
  defineEventHandlers(ModelContext.prototype, ["toolchange", "toolactivated", "toolcancel"]);
  for (const name of ["registerTool", "getTools", "executeTool"]) {
    Object.defineProperty(ModelContext.prototype, name, { enumerable: true });
  }
  toolChangeListeners.add(() => {
    for (const frame of allFrames()) frame.onToolChange(thisFrame);
  });
  installForms();
  installSelectors();
  if (!isSecureContext) return;
  addEventListener("message", onSharingMessage);
  for (const [name, value] of Object.entries({ ModelContext, ...eventInterfaces })) {
    Object.defineProperty(value.prototype, Symbol.toStringTag, { value: name, configurable: true });
    Object.defineProperty(value, "name", { value: name });
    Object.defineProperty(window, name, { value, configurable: true, writable: true });
  }
  // A document without a window, as from `createHTMLDocument`, has a context of its own, which refuses all.
  const contexts = new WeakMap([[document, polyfill]]);
  Object.defineProperty(Document.prototype, "modelContext", {
    get() {
      if (!contexts.has(this)) contexts.set(this, new ModelContext(CONSTRUCTOR_KEY));
      return contexts.get(this);
    },
    configurable: true,
    enumerable: true,
  });
}
