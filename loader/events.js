// Change events, on whichever of the two faces are in place.

/** The objects that pages listen on. @type {Set<EventTarget>} */
export const faces = new Set();

/** @type {(() => void)[]} */
const tasks = [];
/** @type {MessageChannel | undefined} */
let channel;
let announced = false;

/**
 * Resolve in a later task. A timer would be slowed in a background tab.
 * @returns {Promise<void>}
 */
export function nextTask() {
  channel ??= new MessageChannel();
  channel.port1.onmessage ??= () => {
    for (const resolve of tasks.splice(0)) resolve();
  };
  if (!tasks.length) channel.port2.postMessage(0);
  return new Promise((resolve) => tasks.push(resolve));
}

/** Fire the guide's `toolschanged`: one for all the changes of a microtask. */
export function toolsChanged() {
  if (announced) return;
  announced = true;
  queueMicrotask(() => {
    announced = false;
    for (const face of faces) face.dispatchEvent(new Event("toolschanged"));
  });
}

/**
 * Give a target an `on…` property for each type of event.
 * @param {object} target
 * @param {string[]} types
 */
export function addHandlers(target, types) {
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
        if (!handlers.has(this))
          this.addEventListener(type, (/** @type {Event} */ e) => handlers.get(this)?.call(this, e));
        handlers.set(this, typeof handler === "function" ? handler : null);
      },
    });
  }
}
