// Dispatches events on both `document.modelContext` and `navigator.modelContext`.

/** The contexts that are installed. @type {Set<EventTarget>} */
export const eventTargets = new Set();

/** @type {(() => void)[]} */
const waitingForTask = [];
/** @type {MessageChannel | undefined} */
let taskChannel;
let isToolsChangedQueued = false;

/**
 * Resolve in a later task. A timer would be throttled in a background tab.
 * @returns {Promise<void>}
 */
export function nextTask() {
  if (!taskChannel) {
    taskChannel = new MessageChannel();
    taskChannel.port1.onmessage = () => {
      for (const resolve of waitingForTask.splice(0)) resolve();
    };
  }
  if (!waitingForTask.length) taskChannel.port2.postMessage(0);
  return new Promise((resolve) => waitingForTask.push(resolve));
}

/** Fire MCP-B's `toolschanged`, once for all the changes of a microtask. */
export function queueToolsChanged() {
  if (isToolsChangedQueued) return;
  isToolsChangedQueued = true;
  queueMicrotask(() => {
    isToolsChangedQueued = false;
    for (const target of eventTargets) target.dispatchEvent(new Event("toolschanged"));
  });
}

/**
 * Give an object an `on…` property for each type of event.
 * @param {object} target
 * @param {string[]} types
 */
export function defineEventHandlers(target, types) {
  for (const type of types) {
    /** @type {WeakMap<EventTarget, Function | null>} */
    const handlers = new WeakMap();
    Object.defineProperty(target, `on${type}`, {
      configurable: true,
      enumerable: true,
      get() {
        return handlers.get(this) ?? null;
      },
      set(handler) {
        if (!handlers.has(this)) {
          this.addEventListener(type, (/** @type {Event} */ event) => handlers.get(this)?.call(this, event));
        }
        handlers.set(this, typeof handler === "function" ? handler : null);
      },
    });
  }
}
