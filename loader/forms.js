// What declarative forms need that only JavaScript can hold. `browser/forms/` reads, fills and submits them.

/** Shadow roots by host, since a closed one can be seen only as it is made. @type {WeakMap<Element, ShadowRoot>} */
export const shadows = new WeakMap();
/**
 * The submit events that an agent caused, each with the function that takes the page's answer.
 * @type {WeakMap<Event, (answer: unknown) => void>}
 */
export const agentSubmissions = new WeakMap();

/**
 * Whether a form is a tool, in a tree or the shadow trees under it.
 * @param {Document | ShadowRoot | undefined} tree
 * @returns {unknown}
 */
export const hasForms = (tree) =>
  tree &&
  (tree.querySelector("form[toolname][tooldescription]") ||
    [...tree.querySelectorAll("*")].some((element) => hasForms(element.shadowRoot ?? shadows.get(element))));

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
    agentSubmissions.get(this)?.(answer);
  },
};

export function installForms() {
  Object.defineProperties(SubmitEvent.prototype, Object.getOwnPropertyDescriptors(submitAdditions));
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (options) {
    const shadow = attachShadow.call(this, options);
    shadows.set(this, shadow);
    return shadow;
  };
}
