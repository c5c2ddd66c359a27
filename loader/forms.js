// What declarative forms need that only JavaScript can hold. `browser/forms/` reads, fills and submits them.

/** Shadow roots by host, since a closed one can be seen only as it is made. @type {WeakMap<Element, ShadowRoot>} */
const shadows = new WeakMap();
/** The submit events that an agent caused, each with the page's answers. @type {WeakMap<Event, unknown[]>} */
export const agentSubmissions = new WeakMap();

/**
 * Have `listener` called after each call of a method, with its receiver and its result.
 * @param {any} prototype
 * @param {string} name
 * @param {(receiver: any, result: any) => void} listener
 */
export function afterCall(prototype, name, listener) {
  const method = prototype[name];
  prototype[name] = function (/** @type {unknown[]} */ ...given) {
    const result = method.apply(this, given);
    listener(this, result);
    return result;
  };
}

/**
 * The forms that are tools, in a tree and the shadow trees under it.
 * @param {Document | ShadowRoot} tree
 * @param {Node[]} [shadowTrees] gets those shadow trees
 * @returns {Element[]}
 */
export function findForms(tree, shadowTrees) {
  const forms = [...tree.querySelectorAll("form[toolname][tooldescription]")];
  for (const element of tree.querySelectorAll("*")) {
    const shadow = element.shadowRoot ?? shadows.get(element);
    if (!shadow) continue;
    shadowTrees?.push(shadow);
    forms.push(...findForms(shadow, shadowTrees));
  }
  return forms;
}

/** @type {ThisType<Event> & object} */
const submitAdditions = {
  get agentInvoked() {
    return agentSubmissions.has(this);
  },
  /** @param {unknown} answer */
  respondWith(answer) {
    if (!agentSubmissions.has(this) || !this.defaultPrevented || !this.eventPhase) {
      throw new DOMException(
        "Call respondWith after preventDefault, in an agent's submit.",
        "InvalidStateError",
      );
    }
    agentSubmissions.get(this)?.push(Promise.allSettled([answer]));
  },
};

export function installForms() {
  Object.defineProperties(SubmitEvent.prototype, Object.getOwnPropertyDescriptors(submitAdditions));
  afterCall(Element.prototype, "attachShadow", (host, shadow) => shadows.set(host, shadow));
}
