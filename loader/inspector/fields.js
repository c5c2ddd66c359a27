// Builds the fields of a form from a JSON Schema, nested ones too. What has no better control is typed as JSON.

/** @import { Control } from "./controls.js" */
/** @import { Schema } from "./schemas.js" */

import { describeBounds } from "./constraints.js";
import { choiceControl, jsonControl, numberControl, stringControl } from "./controls.js";
import { button, element, focusFirstControl, note, uniqueId } from "./dom.js";
import { choicesIn, hasTypeOf, isObject, listIn, resolve, splitUnion, typeOf } from "./schemas.js";

/** Bounds a union that is its own member. `ancestors` misses that, since each level resolves to a new object. */
const MAX_DEPTH = 24;

/**
 * @typedef {object} FieldContext what a field needs to know besides its schema
 * @property {string} name
 * @property {boolean} isRequired
 * @property {any} [initial]
 * @property {Schema} root the schema in which references are looked up
 * @property {unknown[]} ancestors the schemas around it that were built without a click, to notice recursion
 */

/**
 * The fields for an object's properties.
 * @param {Schema} schema
 * @param {Pick<FieldContext, "initial" | "root" | "ancestors">} context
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
 * @param {FieldContext} given
 * @returns {Control}
 */
function createField(written, given) {
  const schema = resolve(written, given.root);
  const { members, isNullable } = splitUnion(schema, given.root);
  const example = given.isRequired ? listIn(schema.examples)[0] : undefined;
  const context = {
    ...given,
    // An empty field can stand for null.
    isRequired: given.isRequired && !isNullable,
    initial: given.initial ?? schema.default ?? example,
    ancestors: [...given.ancestors, written],
  };
  const isRecursive = given.ancestors.includes(written) || given.ancestors.length > MAX_DEPTH;
  const control = isRecursive ? jsonControl(context.name, context.initial) : createControl(members, context);
  const types = [...new Set(members.map((member) => member.format ?? typeOf(member)))];
  const hints = [[...types, ...(isNullable ? ["null"] : [])].join(" or "), given.isRequired && "required"];
  if (members.length === 1) hints.push(...describeBounds(members[0]));
  const read = () => {
    const value = control.read();
    if (value !== undefined || !given.isRequired) return value;
    if (isNullable) return null;
    return members.length === 1 && members[0].type === "string" ? "" : undefined;
  };
  return {
    element: labelled(control.element, context.name, hints.filter(Boolean).join(", "), schema),
    read,
  };
}

/**
 * @param {HTMLElement} control
 * @param {string} name
 * @param {string} hint
 * @param {Schema} schema
 */
function labelled(control, name, hint, { title, description }) {
  // pydantic makes a title of every field's name.
  const isTitled =
    typeof title === "string" && title.toLowerCase() !== name.toLowerCase().replaceAll("_", " ");
  const label = [element("b", {}, name), isTitled ? ` ${title} ` : " ", element("i", {}, hint)];
  const help =
    typeof description === "string" && description && Object.assign(note(description), { id: uniqueId() });
  if (control.localName === "div")
    return element("fieldset", {}, element("legend", {}, ...label), help, control);
  control.id = uniqueId();
  if (help) control.setAttribute("aria-describedby", help.id);
  return element(
    "div",
    { className: "field" },
    element("label", { htmlFor: control.id }, ...label),
    control,
    help,
  );
}

/**
 * @param {Schema[]} members
 * @param {FieldContext} context
 * @returns {Control}
 */
function createControl(members, context) {
  const choices = choicesIn(members);
  if (choices) return choiceControl(choices, context.initial, context.isRequired);
  if (members.length > 1) return unionControl(members, context);
  const [schema] = members;
  const type = typeOf(schema);
  if (type === "string") return stringControl(context.initial);
  if (type === "number" || type === "integer") return numberControl(context.initial);
  if (type === "array" && !schema.prefixItems) return listControl(schema, context);
  if (type === "array" || (type === "object" && Object.keys(schema.properties ?? {}).length)) {
    const create = type === "array" ? tupleFields : objectFields;
    return context.isRequired
      ? create(schema, context)
      : optionalControl((inner) => create(schema, inner), context);
  }
  return jsonControl(
    context.name,
    context.initial ?? (context.isRequired && type === "object" ? {} : undefined),
  );
}

/**
 * A group of fields that is built, and sent, only if its box is ticked.
 * @param {(context: FieldContext) => Control} create
 * @param {FieldContext} context
 * @returns {Control}
 */
function optionalControl(create, context) {
  /** @type {Control | undefined} */
  let inner;
  const box = element("input", { type: "checkbox", checked: context.initial != null });
  const group = element("div", {}, element("label", { className: "check" }, box, `Include ${context.name}`));
  /** @param {unknown[]} ancestors */
  function update(ancestors) {
    if (box.checked) inner ??= create({ ...context, ancestors });
    if (inner) group.append(Object.assign(inner.element, { hidden: !box.checked }));
  }
  box.onchange = () => update([]);
  update(context.ancestors);
  return { element: group, read: () => (box.checked ? inner?.read() : undefined) };
}

/**
 * @param {Schema} schema
 * @param {FieldContext} context
 * @returns {Control}
 */
function tupleFields(schema, context) {
  const fields = listIn(schema.prefixItems).map((item, index) =>
    createField(item, {
      ...context,
      name: `${context.name}[${index}]`,
      isRequired: true,
      initial: listIn(context.initial)[index],
    }),
  );
  return {
    element: element("div", { className: "fields" }, ...fields.map((field) => field.element)),
    read: () => fields.map((field) => field.read() ?? null),
  };
}

/**
 * @param {Schema} schema
 * @param {FieldContext} context
 * @returns {Control}
 */
function listControl(schema, context) {
  /** @type {Set<Control>} */
  const items = new Set();
  const rows = element("div", { className: "fields" });
  const addButton = button(`Add to ${context.name}`, () => focusFirstControl(addItem(undefined, [])));
  /**
   * @param {unknown} initial
   * @param {unknown[]} ancestors
   */
  function addItem(initial, ancestors) {
    const name = `${context.name} item`;
    const item = createField(schema.items, { ...context, name, isRequired: true, initial, ancestors });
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
  for (const initial of listIn(context.initial)) addItem(initial, context.ancestors);
  // Leaving out a list that has a default would bring back the items that were removed.
  const isAlwaysSent = context.isRequired || Array.isArray(context.initial);
  const read = () => (items.size || isAlwaysSent ? [...items].map((item) => item.read() ?? null) : undefined);
  return { element: element("div", {}, rows, addButton), read };
}

/**
 * A choice of type, with the field for the one that is chosen.
 * @param {Schema[]} members
 * @param {FieldContext} context
 * @returns {Control}
 */
function unionControl(members, context) {
  const choices = members.map((member, value) => ({ value, label: `${member.title ?? typeOf(member)}` }));
  const matching =
    context.initial == null ? -1 : members.findIndex((member) => hasTypeOf(context.initial, member));
  const chooser = choiceControl(choices, matching < 0 ? undefined : matching, context.isRequired);
  chooser.element.ariaLabel = `Type of ${context.name}`;
  const group = element("div", { className: "fields" });
  /** What was typed for each type stays while another is chosen. @type {Control[]} */
  const fields = [];
  const chosenIndex = () => /** @type {number | undefined} */ (chooser.read()) ?? -1;
  /** @param {unknown[]} ancestors */
  function update(ancestors) {
    const index = chosenIndex();
    group.children[1]?.remove();
    if (index < 0) return;
    const initial = index === matching ? context.initial : undefined;
    fields[index] ??= createField(members[index], { ...context, isRequired: true, initial, ancestors });
    group.append(fields[index].element);
  }
  group.append(chooser.element);
  chooser.element.onchange = () => update([]);
  update(context.ancestors);
  return { element: group, read: () => fields[chosenIndex()]?.read() };
}
