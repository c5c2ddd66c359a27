// One tool, resource or prompt: a row that opens to its form and its last result.

/** @import { Connection } from "./connection.js" */
/** @import { Entry } from "./entries.js" */

import { ArgumentsEditor } from "./arguments-editor.js";
import { CallView } from "./call-view.js";
import { element, focusFirstControl, hasFocus, lazyDetails, setText } from "./dom.js";
import { jsonBlock } from "./text.js";

export class EntryView {
  #source = element("span", { className: "source" });
  #description = element("span", { className: "description" });
  #form = element("form", { onsubmit: (event) => this.#onSubmit(event) });
  /** Both are built when the row is first opened. @type {{editor: ArgumentsEditor, call: CallView} | undefined} */
  #content;
  #entry;
  #connection;

  /**
   * @param {Entry} entry
   * @param {Connection} connection
   */
  constructor(entry, connection) {
    this.#entry = entry;
    this.#connection = connection;
    const summary = element(
      "summary",
      {},
      element("b", {}, entry.key),
      " ",
      this.#source,
      " ",
      this.#description,
    );
    this.element = Object.assign(
      lazyDetails(summary, () => this.#buildForm()),
      { className: "entry" },
    );
    this.update(entry);
  }

  /** Whether it shows a call, which the user would lose with the row. */
  get showsCall() {
    return this.element.open && this.#content?.call.element.hidden === false;
  }

  /** @param {Entry} entry */
  update(entry) {
    const hasChanged = JSON.stringify(entry.listed) !== JSON.stringify(this.#entry.listed);
    this.#entry = entry;
    const { title, description } = entry.listed;
    this.setSource(entry.source);
    setText(this.#description, [title, description].filter(Boolean).join(": "));
    if (hasChanged && this.#content) this.#buildForm();
  }

  /** @param {string} source */
  setSource(source) {
    setText(this.#source, source);
  }

  /** Build the form, or build it again with what has been typed and the last result. */
  #buildForm() {
    const { schema, action, listed } = this.#entry;
    const hadFocus = hasFocus(this.#form);
    this.#content?.editor.setSchema(schema);
    const editor = this.#content?.editor ?? new ArgumentsEditor(schema);
    const call = this.#content?.call ?? new CallView(this.#connection);
    this.#content = { editor, call };
    call.submitButton.textContent = action;
    this.#form.replaceChildren(
      editor.element,
      element("div", { className: "actions" }, call.submitButton, call.cancelButton, editor.toggle),
      call.element,
      lazyDetails(element("summary", { className: "note" }, "As clients see it"), () => jsonBlock(listed)),
    );
    if (hadFocus) focusFirstControl(this.#form);
    return this.#form;
  }

  /** @param {Event} event */
  #onSubmit(event) {
    event.preventDefault();
    this.#content?.call.send(this.#entry, () => this.#content?.editor.read());
  }
}
