// Finds the forms that a change to the DOM may affect, from the nodes that it touches and nothing else.
// It is JavaScript so that a change that affects no form does not enter Python.

/** Only attributes that define a tool, so that a page that animates `style` or `class` costs nothing. */
const ATTRIBUTES = `toolname tooltitle tooldescription toolautosubmit toolparamdescription aria-description
  name type value label required disabled hidden readonly multiple min max step pattern form for id`.split(
  /\s+/,
);
const OBSERVER_OPTIONS = {
  subtree: true,
  childList: true,
  characterData: true,
  attributeFilter: ATTRIBUTES,
  attributeOldValue: true,
};
const CONTROLS = ["button", "fieldset", "input", "object", "output", "select", "textarea"];
/** The types of input whose `value` attribute is part of the schema. React writes it on every keystroke. */
const TYPES_WITH_VALUE = ["checkbox", "radio", "number", "range"];

/**
 * A node's built-in member. A form's control of the same name, such as `id`, shadows it.
 * @param {Node} node
 * @param {string} name
 * @returns {any}
 */
const builtIn = (node, name) => Reflect.get(Object.getPrototypeOf(node), name, node);

/**
 * @param {Node} node
 * @param {string} name
 * @param {string} argument
 */
const callBuiltIn = (node, name, argument) => builtIn(node, name).call(node, argument);

/** @param {Element} form */
const isTool = (form) =>
  builtIn(form, "isConnected") &&
  builtIn(form, "ownerDocument") === document &&
  callBuiltIn(form, "matches", "form[toolname][tooldescription]");

/**
 * The form whose tool an element helps to define, if there is one.
 * @param {any} element
 * @returns {Element | null | undefined}
 */
function formOf(element) {
  const name = builtIn(element, "localName");
  if (name === "form") return element;
  if (name === "label") return element.control && formOf(element.control);
  if (CONTROLS.includes(name)) return element.form;
  if (!name.includes("-") || !element.constructor.formAssociated) return undefined;
  const id = element.getAttribute("form");
  return id === null ? element.closest("form") : element.getRootNode().getElementById?.(id);
}

export class FormObserver {
  #observer = new MutationObserver((records) => this.#onMutations(records));
  /**
   * The elements and ids that each tool was last read from. They say which form an element belonged to, once
   * a change has taken it away.
   * @type {Map<Element, (Element | string)[]>}
   */
  #sources = new Map();
  /** The same, the other way round. @type {Map<Element | string, Set<Element>>} */
  #formsBySource = new Map();
  /** The forms to report next. @type {Set<Element>} */
  #affected = new Set();
  #shadows;
  #onChange;

  /**
   * @param {WeakMap<Element, ShadowRoot>} shadows
   * @param {(changed: Element[], removed: Element[]) => void} onChange
   */
  constructor(shadows, onChange) {
    this.#shadows = shadows;
    this.#onChange = onChange;
  }

  /** Report every form of the document. */
  scan() {
    this.#observer.observe(document, OBSERVER_OPTIONS);
    this.#touchTree(document, new Set());
    this.#report();
  }

  /** @param {ShadowRoot} tree */
  observe(tree) {
    this.#observer.observe(tree, OBSERVER_OPTIONS);
  }

  /** Report every known form again, in a microtask. */
  recheck() {
    for (const form of this.#sources.keys()) this.#affected.add(form);
    queueMicrotask(() => this.#report());
  }

  disconnect() {
    this.#observer.disconnect();
    this.#affected.clear();
  }

  /** @param {MutationRecord[]} records */
  #onMutations(records) {
    /** @type {Set<Node>} */
    const seen = new Set();
    for (const { target, attributeName, oldValue, addedNodes, removedNodes } of records) {
      const element = /** @type {HTMLInputElement} */ (target);
      const name = builtIn(target, "localName");
      if (attributeName === "value" && name === "input" && !TYPES_WITH_VALUE.includes(element.type)) continue;
      if (attributeName === "hidden" && name !== "option" && name !== "optgroup") continue;
      if (attributeName) this.#touch(element);
      if (attributeName === "id" && oldValue) this.#touchSource(oldValue);
      const nodes = [...addedNodes, ...removedNodes];
      // A fieldset describes and disables the controls in it, except those in its first legend.
      if (
        name === "fieldset" &&
        (attributeName || nodes.some((node) => builtIn(node, "localName") === "legend"))
      ) {
        nodes.push(target);
      }
      for (const node of nodes) this.#touchTree(node, seen);
      this.#touchContainers(target);
    }
    this.#report();
  }

  /**
   * The contents of a label or a select are part of a schema.
   * @param {Node} target
   */
  #touchContainers(target) {
    for (let node = target; node; node = builtIn(node, "parentNode")) {
      if (["label", "select"].includes(builtIn(node, "localName")))
        this.#touch(/** @type {Element} */ (node));
    }
  }

  /**
   * @param {Node} root
   * @param {Set<Node>} seen the elements whose trees were searched for this batch of records
   */
  #touchTree(root, seen) {
    if (seen.has(root) || !builtIn(root, "querySelectorAll")) return;
    const descendants = callBuiltIn(root, "querySelectorAll", "*");
    const elements = builtIn(root, "localName") ? [root, ...descendants] : descendants;
    const shadowTrees = [];
    for (const element of elements) {
      if (seen.has(element)) continue;
      seen.add(element);
      this.#touch(element);
      const shadow = builtIn(element, "shadowRoot") ?? this.#shadows.get(element);
      if (shadow) shadowTrees.push(shadow);
    }
    for (const tree of shadowTrees) {
      this.observe(tree);
      this.#touchTree(tree, seen);
    }
  }

  /** @param {Element} element */
  #touch(element) {
    const form = formOf(element);
    if (form) this.#affected.add(form);
    this.#touchSource(element);
    // `for` and `form` refer to the first element with an id, so any element can take a control's place.
    this.#touchSource(builtIn(element, "id"));
  }

  /** @param {Element | string} source */
  #touchSource(source) {
    for (const form of this.#formsBySource.get(source) ?? []) this.#affected.add(form);
  }

  #report() {
    const changed = [];
    const removed = [];
    for (const form of this.#affected) {
      const wasTool = this.#forget(form);
      if (isTool(form)) {
        this.#remember(form);
        changed.push(form);
      } else if (wasTool) {
        removed.push(form);
      }
    }
    this.#affected.clear();
    if (changed.length || removed.length) this.#onChange(changed, removed);
  }

  /** @param {Element} form */
  #remember(form) {
    const controls = [...builtIn(form, "elements")];
    const ids = [form, ...controls].map((element) => builtIn(element, "id")).filter(Boolean);
    const labels = controls.flatMap((control) => [
      ...((CONTROLS.includes(control.localName) && control.labels) || []),
    ]);
    const sources = [...controls, ...labels, ...ids];
    this.#sources.set(form, sources);
    for (const source of sources) {
      this.#formsBySource.set(source, (this.#formsBySource.get(source) ?? new Set()).add(form));
    }
  }

  /**
   * Say whether the form was known.
   * @param {Element} form
   */
  #forget(form) {
    for (const source of this.#sources.get(form) ?? []) {
      const forms = this.#formsBySource.get(source);
      forms?.delete(form);
      if (!forms?.size) this.#formsBySource.delete(source);
    }
    return this.#sources.delete(form);
  }
}
