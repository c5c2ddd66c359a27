// Edits a request's arguments: in fields made from their schema, or as JSON for what the fields cannot say.

/** @import { Schema } from "./schemas.js" */

import { messageOf } from "../errors.js";
import { jsonControl } from "./controls.js";
import { element } from "./dom.js";
import { objectFields } from "./fields.js";
import { isObject, resolve } from "./schemas.js";

/**
 * Whether all that was typed is in what the fields read. They may add to it, such as defaults.
 * @param {any} read
 * @param {any} typed
 * @returns {boolean}
 */
function contains(read, typed) {
  if (typeof typed !== "object" || !typed) return read === typed;
  const isAlike = Array.isArray(typed) ? Array.isArray(read) && read.length === typed.length : isObject(read);
  return isAlike && Object.keys(typed).every((key) => contains(read[key], typed[key]));
}

export class ArgumentsEditor {
  #asJson = element("input", { type: "checkbox", onchange: () => this.#onToggle() });
  /** The box that switches between the two. */
  toggle = element("label", { className: "check" }, this.#asJson, "Edit as JSON");
  #json = jsonControl("The text", undefined);
  #problem = element("p", { className: "invalid", role: "alert", hidden: true });
  /** What the fields held when the JSON was written from them. @type {string | undefined} */
  #copiedJson;
  #schema;
  #fields;

  /** @param {Schema} schema */
  constructor(schema) {
    this.#schema = schema;
    this.#fields = this.#createFields({});
    this.#json.element.ariaLabel = "Arguments as JSON";
    this.element = element(
      "div",
      { className: "arguments" },
      this.#fields.element,
      this.#json.element,
      this.#problem,
    );
    // The arguments may be a union, or an object of any names.
    const { properties, anyOf, oneOf, additionalProperties } = resolve(schema, schema);
    this.#asJson.checked = !properties && !!(anyOf ?? oneOf ?? additionalProperties);
    this.#onToggle();
  }

  /** Throws if what was typed cannot be sent. @returns {any} */
  read() {
    return this.#asJson.checked ? (this.#json.read() ?? {}) : this.#fields.read();
  }

  /** Change the fields, and keep what was typed. @param {Schema} schema */
  setSchema(schema) {
    this.#schema = schema;
    this.#copiedJson = undefined;
    if (this.#asJson.checked) return;
    try {
      this.#setFields(this.#createFields(this.#fields.read()));
    } catch {
      this.#setFields(this.#createFields({}));
    }
  }

  /** @param {unknown} initial */
  #createFields(initial) {
    return objectFields(resolve(this.#schema, this.#schema), { initial, root: this.#schema, ancestors: [] });
  }

  /** @param {import("./controls.js").Control} fields */
  #setFields(fields) {
    this.#fields.element.replaceWith(fields.element);
    this.#fields = fields;
  }

  /** A switch that would lose some of what was typed is refused. */
  #onToggle() {
    try {
      if (this.#asJson.checked) this.#copyToJson();
      else if (this.#json.element.value !== this.#copiedJson) this.#copyToFields();
      this.#problem.hidden = true;
    } catch (error) {
      this.#asJson.checked = !this.#asJson.checked;
      Object.assign(this.#problem, { textContent: messageOf(error), hidden: false });
    }
    this.#fields.element.hidden = this.#asJson.checked;
    this.#json.element.hidden = !this.#asJson.checked;
  }

  #copyToJson() {
    this.#json.element.value = this.#copiedJson = JSON.stringify(this.#fields.read(), null, 2);
  }

  #copyToFields() {
    const typed = /** @type {any} */ (this.#json.read() ?? {});
    if (!isObject(typed)) throw Error("The fields can hold only a JSON object.");
    const fields = this.#createFields(typed);
    const read = /** @type {any} */ (fields.read());
    const lost = Object.keys(typed).filter((name) => !contains(read[name], typed[name]));
    if (lost.length)
      throw Error(`The fields cannot hold the value of ${lost.join(", ")}. Change it, or go on in JSON.`);
    this.#setFields(fields);
  }
}
