// What Python's forms use of this document. `browser/forms/helpers.py` has the types.

/** @import { LoaderApi } from "../types.js" */

import { FormObserver } from "./changes.js";

/** @typedef {(receiver: any, result: any, args: any[]) => void} CallListener */

/**
 * By the method's name. A method is wrapped once and never unwrapped, because the page may have wrapped the
 * wrapper since.
 * @type {Map<string, Set<CallListener>>}
 */
const callListeners = new Map();

/**
 * Have `listener` called after each call of a method, until the signal aborts.
 * @param {any} prototype
 * @param {string} name
 * @param {CallListener} listener
 * @param {AbortSignal} signal
 */
function afterCall(prototype, name, listener, signal) {
  const listeners = callListeners.get(name) ?? new Set();
  if (!callListeners.has(name)) {
    callListeners.set(name, listeners);
    const method = prototype[name];
    prototype[name] = function (/** @type {unknown[]} */ ...args) {
      const result = method.apply(this, args);
      for (const each of listeners) each(this, result, args);
      return result;
    };
  }
  listeners.add(listener);
  signal.addEventListener("abort", () => listeners.delete(listener));
}

/** Stops the observer and the hooks. A document has one reader of its forms at a time. */
let observing = new AbortController();

/** Stop calling the Python that read the forms, which has died. */
export const removeFormHooks = () => observing.abort();

/** @param {LoaderApi} loader */
export const createFormHelpers = ({ agentSubmissions, rewritePseudoClasses, shadows }) => ({
  rewritePseudoClasses,

  /** @param {Event} event */
  markAgentSubmission(event) {
    /** @type {Promise<unknown>[]} */
    const responses = [];
    agentSubmissions.set(event, (answer) => responses.push(Promise.allSettled([answer])));
    return responses;
  },

  /**
   * @param {"submit" | "requestSubmit"} name
   * @param {(form: HTMLFormElement) => void} listener
   */
  afterFormCall(name, listener) {
    const controller = new AbortController();
    observing.signal.addEventListener("abort", () => controller.abort(), { signal: controller.signal });
    afterCall(HTMLFormElement.prototype, name, (form) => listener(form), controller.signal);
    return controller;
  },

  /** @param {(changed: Element[], removed: Element[]) => void} onChange */
  observeForms(onChange) {
    observing = new AbortController();
    const { signal } = observing;
    const observer = new FormObserver(shadows, onChange);
    signal.addEventListener("abort", () => observer.disconnect());
    // A MutationObserver does not report that an element got a shadow tree, or a definition.
    afterCall(Element.prototype, "attachShadow", (_host, tree) => observer.observe(tree), signal);
    /** @type {CallListener} */
    const onDefine = (_registry, _result, [, definition]) => definition.formAssociated && observer.recheck();
    afterCall(CustomElementRegistry.prototype, "define", onDefine, signal);
    // The parser attaches declarative shadow trees without either.
    document.addEventListener("DOMContentLoaded", () => observer.scan(), { signal });
    observer.scan();
    return observing;
  },
});

/**
 * The form that has a tool's name and description, in a tree or the open shadow trees under it.
 * @param {Document | ShadowRoot} tree
 * @param {{name: string, description: string}} tool
 * @returns {Element | undefined}
 */
export function findForm(tree, tool) {
  const { getAttribute } = Element.prototype;
  for (const form of tree.querySelectorAll(`form[toolname="${CSS.escape(tool.name)}"]`)) {
    if (getAttribute.call(form, "tooldescription") === tool.description) return form;
  }
  for (const { shadowRoot } of tree.querySelectorAll("*")) {
    const form = shadowRoot?.host && findForm(shadowRoot, tool);
    if (form) return form;
  }
  return undefined;
}
