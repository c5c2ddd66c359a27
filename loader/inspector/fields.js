// Builds the fields of a form from a JSON Schema, nested ones too. What has no better control is typed as JSON.

/** @import { Control } from "./controls.js" */
/** @import { Schema } from "./schemas.js" */

import { choiceControl, jsonControl, numberControl, stringControl } from "./controls.js";
import { button, element, focusFirstControl, note, uniqueId } from "./dom.js";
import { choicesIn, hasTypeOf, isObject, listIn, resolve, splitUnion, typeOf } from "./schemas.js";

/** Ends a union that is its own member, which is a new object at each level. */
const MAX_DEPTH = 24;

/**
 * @typedef {object} Slot where a value goes
 * @property {string} name
 * @property {boolean} isRequired
 * @property {any} [initial]
 * @property {Schema} root the schema in which references are looked up
 * @property {unknown[]} ancestors the schemas around it that were built without a click, to notice recursion
 */

/**
 * The fields for an object's properties.
 * @param {Schema} schema
 * @param {Pick<Slot, "initial" | "root" | "ancestors">} slot
 * @returns {Control}
 */
export function objectFields(schema, { initial, root, ancestors }) {
  const fields = Object.entries(schema.properties ?? {}).map(([name, property]) => {
    const isRequired = listIn(schema.required).includes(name);
    const given = isObject(initial) && Object.hasOwn(initial, name) ? initial[name] : undefined;
    return { name, ...createField(property, { name, isRequired, initial: given, root, ancestors }) };
  });
  const read = () =>
    Object.fromEntries(
      fields.map(({ name, read }) => [name, read()]).filter(([, value]) => value !== undefined),
    );
  return { element: element("div", { className: "fields" }, ...fields.map((field) => field.element)), read };
}

/**
 * @param {unknown} written the schema, before its references are followed
 * @param {Slot} given
 * @returns {Control}
 */
function createField(written, given) {
  const schema = resolve(written, given.root);
  const { members, isNullable } = splitUnion(schema, given.root);
  const example = given.isRequired ? listIn(schema.examples)[0] : undefined;
  const slot = {
    ...given,
    // An empty field can stand for null.
    isRequired: given.isRequired && !isNullable,
    initial: given.initial ?? schema.default ?? example,
    ancestors: [...given.ancestors, written],
  };
  const isRecursive = given.ancestors.includes(written) || given.ancestors.length > MAX_DEPTH;
  const control = isRecursive ? jsonControl(slot.name, slot.initial) : createControl(members, slot);
  const types = [...new Set(members.map((member) => member.format ?? typeOf(member)))];
  const hints = [[...types, ...(isNullable ? ["null"] : [])].join(" or "), given.isRequired && "required"];
  const read = () => {
    const value = control.read();
    if (value !== undefined || !given.isRequired) return value;
    if (isNullable) return null;
    return members.length === 1 && members[0].type === "string" ? "" : undefined;
  };
  return {
    element: labelled(control.element, slot.name, hints.filter(Boolean).join(", "), schema.description),
    read,
  };
}

/**
 * @param {HTMLElement} control
 * @param {string} name
 * @param {string} hint
 * @param {unknown} description
 */
function labelled(control, name, hint, description) {
  const title = [element("b", {}, name), " ", element("i", {}, hint)];
  const help =
    typeof description === "string" && description && Object.assign(note(description), { id: uniqueId() });
  if (control.localName === "div")
    return element("fieldset", {}, element("legend", {}, ...title), help, control);
  control.id = uniqueId();
  if (help) control.setAttribute("aria-describedby", help.id);
  return element(
    "div",
    { className: "field" },
    element("label", { htmlFor: control.id }, ...title),
    control,
    help,
  );
}

/**
 * @param {Schema[]} members
 * @param {Slot} slot
 * @returns {Control}
 */
function createControl(members, slot) {
  const choices = choicesIn(members);
  if (choices) return choiceControl(choices, slot.initial, slot.isRequired);
  if (members.length > 1) return unionControl(members, slot);
  const [schema] = members;
  const type = typeOf(schema);
  if (type === "string") return stringControl(slot.initial);
  if (type === "number" || type === "integer") return numberControl(slot.initial);
  if (type === "array" && !schema.prefixItems) return listControl(schema, slot);
  if (type === "array" || (type === "object" && Object.keys(schema.properties ?? {}).length)) {
    const create = type === "array" ? tupleFields : objectFields;
    return slot.isRequired ? create(schema, slot) : optionalControl((inner) => create(schema, inner), slot);
  }
  return jsonControl(slot.name, slot.initial ?? (slot.isRequired && type === "object" ? {} : undefined));
}

/**
 * A group of fields that is built, and sent, only if its box is ticked.
 * @param {(slot: Slot) => Control} create
 * @param {Slot} slot
 * @returns {Control}
 */
function optionalControl(create, slot) {
  /** @type {Control | undefined} */
  let inner;
  const box = element("input", { type: "checkbox", checked: slot.initial != null });
  const group = element("div", {}, element("label", { className: "check" }, box, `Include ${slot.name}`));
  /** @param {unknown[]} ancestors */
  function update(ancestors) {
    if (box.checked) inner ??= create({ ...slot, ancestors });
    if (inner) group.append(Object.assign(inner.element, { hidden: !box.checked }));
  }
  box.onchange = () => update([]);
  update(slot.ancestors);
  return { element: group, read: () => (box.checked ? inner?.read() : undefined) };
}

/**
 * @param {Schema} schema
 * @param {Slot} slot
 * @returns {Control}
 */
function tupleFields(schema, slot) {
  const fields = listIn(schema.prefixItems).map((item, index) =>
    createField(item, {
      ...slot,
      name: `${slot.name}[${index}]`,
      isRequired: true,
      initial: listIn(slot.initial)[index],
    }),
  );
  return {
    element: element("div", { className: "fields" }, ...fields.map((field) => field.element)),
    read: () => fields.map((field) => field.read() ?? null),
  };
}

/**
 * @param {Schema} schema
 * @param {Slot} slot
 * @returns {Control}
 */
function listControl(schema, slot) {
  /** @type {Set<Control>} */
  const items = new Set();
  const rows = element("div", { className: "fields" });
  const addButton = button(`Add to ${slot.name}`, () => focusFirstControl(addItem(undefined, [])));
  /**
   * @param {unknown} initial
   * @param {unknown[]} ancestors
   */
  function addItem(initial, ancestors) {
    const name = `${slot.name} item`;
    const item = createField(schema.items, { ...slot, name, isRequired: true, initial, ancestors });
    const remove = () => {
      items.delete(item);
      row.remove();
      addButton.focus();
    };
    const removeButton = button("Remove", remove, { ariaLabel: `Remove ${name}` });
    const row = element("div", { className: "item" }, item.element, removeButton);
    items.add(item);
    return rows.appendChild(row);
  }
  for (const initial of listIn(slot.initial)) addItem(initial, slot.ancestors);
  // Leaving out a list that has a default would bring back the items that were removed.
  const isAlwaysSent = slot.isRequired || items.size > 0;
  const read = () => (items.size || isAlwaysSent ? [...items].map((item) => item.read() ?? null) : undefined);
  return { element: element("div", {}, rows, addButton), read };
}

/**
 * A choice of type, with the field for the one that is chosen.
 * @param {Schema[]} members
 * @param {Slot} slot
 * @returns {Control}
 */
function unionControl(members, slot) {
  const choices = members.map((member, value) => ({ value, label: `${member.title ?? typeOf(member)}` }));
  const matching = slot.initial == null ? -1 : members.findIndex((member) => hasTypeOf(slot.initial, member));
  const chooser = choiceControl(choices, matching < 0 ? undefined : matching, slot.isRequired);
  chooser.element.ariaLabel = `Type of ${slot.name}`;
  const group = element("div", { className: "fields" });
  /** What was typed for each type stays while another is chosen. @type {Control[]} */
  const fields = [];
  const chosenIndex = () => /** @type {number | undefined} */ (chooser.read()) ?? -1;
  /** @param {unknown[]} ancestors */
  function update(ancestors) {
    const index = chosenIndex();
    group.children[1]?.remove();
    if (index < 0) return;
    const initial = index === matching ? slot.initial : undefined;
    fields[index] ??= createField(members[index], { ...slot, isRequired: true, initial, ancestors });
    group.append(fields[index].element);
  }
  group.append(chooser.element);
  chooser.element.onchange = () => update([]);
  update(slot.ancestors);
  return { element: group, read: () => fields[chosenIndex()]?.read() };
}
