// Edits a request's arguments: in fields made from their schema, or as JSON for what the fields cannot say.

/** @import { Schema } from "./schemas.js" */

import { jsonControl } from "./controls.js";
import { element } from "./dom.js";
import { objectFields } from "./fields.js";
import { resolve } from "./schemas.js";

export class ArgumentsEditor {
  #asJson = element("input", { type: "checkbox", onchange: () => this.#onToggle() });
  /** The box that switches between the two. */
  toggle = element("label", { className: "check" }, this.#asJson, "Edit as JSON");
  #json = jsonControl("The text", undefined);
  /** What the fields held when the JSON was written from them. */
  #copiedJson = "";
  #fields;

  /**
   * @param {Schema} schema
   * @param {unknown} [initial]
   */
  constructor(schema, initial) {
    const resolved = resolve(schema, schema);
    this.#fields = objectFields(resolved, { initial, root: schema, ancestors: [] });
    Object.assign(this.#json.element, { ariaLabel: "Arguments as JSON", hidden: true });
    this.element = element("div", { className: "arguments" }, this.#fields.element, this.#json.element);
    // The arguments may be a union, or an object of any names.
    this.#asJson.checked =
      !resolved.properties && !!(resolved.anyOf ?? resolved.oneOf ?? resolved.additionalProperties);
    this.#onToggle();
  }

  /** Throws if what was typed cannot be sent. @returns {any} */
  read() {
    return this.#asJson.checked ? (this.#json.read() ?? {}) : this.#fields.read();
  }

  /** The arguments, or nothing if they cannot be read. */
  readIfValid() {
    try {
      return this.read();
    } catch {
      return undefined;
    }
  }

  #onToggle() {
    if (this.#asJson.checked) this.#copyToJson();
    this.#fields.element.hidden = this.#asJson.checked;
    this.#json.element.hidden = !this.#asJson.checked;
  }

  /** Edits to the JSON stay, unless the fields have changed since. */
  #copyToJson() {
    try {
      const json = JSON.stringify(this.#fields.read(), null, 2);
      if (json !== this.#copiedJson) this.#json.element.value = this.#copiedJson = json;
    } catch {
      // The field with the broken JSON keeps its text.
    }
  }
}
