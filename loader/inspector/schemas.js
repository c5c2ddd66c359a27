// Reads as much of JSON Schema as it takes to choose a form's controls. The server does the validating.

/** @typedef {Record<string, any>} Schema */

/** Bounds a chain of references that leads back to itself. */
const MAX_REFERENCES = 20;

/** @param {unknown} value */
export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/**
 * @param {string} reference
 * @param {Schema} root
 */
function follow(reference, root) {
  if (reference !== "#" && !reference.startsWith("#/")) return undefined;
  try {
    const segments = decodeURIComponent(reference).split("/").slice(1);
    return segments.reduce(
      (schema, name) => schema?.[name.replaceAll("~1", "/").replaceAll("~0", "~")],
      root,
    );
  } catch {
    return undefined;
  }
}

/**
 * Merge a schema with its `$ref` and its `allOf`.
 * @param {any} schema
 * @param {Schema} root
 * @param {{left: number}} budget
 * @returns {Schema}
 */
export function resolve(schema, root, budget = { left: MAX_REFERENCES }) {
  if (!isObject(schema)) return {};
  const { $ref, allOf, ...own } = schema;
  const target = typeof $ref === "string" && budget.left-- > 0 && follow($ref, root);
  const parts = [target, ...listIn(allOf)].filter(Boolean).map((part) => resolve(part, root, budget));
  if (!parts.length) return own;
  const all = [...parts, own];
  const merged = Object.assign({}, ...all, { required: all.flatMap((part) => listIn(part.required)) });
  if (merged.properties) merged.properties = Object.assign({}, ...all.map((part) => part.properties));
  return merged;
}

/**
 * @param {unknown} value
 * @returns {any[]}
 */
export const listIn = (value) => (Array.isArray(value) ? value : []);

/**
 * The members of a union, without null, and whether null is one. Any other schema is its own only member.
 * @param {Schema} schema
 * @param {Schema} root
 * @returns {{members: Schema[], isNullable: boolean}}
 */
export function splitUnion(schema, root) {
  const { anyOf, oneOf, type } = schema;
  let all = [schema];
  // Beside `properties` or `enum`, a union only adds constraints.
  if (listIn(anyOf ?? oneOf).length && !schema.properties && !schema.enum) {
    all = (anyOf ?? oneOf).map((/** @type {unknown} */ member) => ({ type, ...resolve(member, root) }));
  } else if (Array.isArray(type) && !schema.enum) {
    all = type.map((name) => ({ ...schema, type: name }));
  }
  const members = all.filter((member) => member.type !== "null");
  return { members, isNullable: members.length < all.length };
}

/**
 * The values to choose from, if there are only so many.
 * @param {Schema[]} members
 * @returns {{value: unknown, label: string}[] | undefined}
 */
export function choicesIn(members) {
  const lists = members.map((member) => {
    if ("const" in member) return [toChoice(member.const, members.length > 1 ? member.title : undefined)];
    if (member.enum)
      return listIn(member.enum).map((value, index) => toChoice(value, member.enumNames?.[index]));
    return member.type === "boolean" ? [toChoice(false), toChoice(true)] : undefined;
  });
  return lists.every((list) => list !== undefined) ? lists.flat() : undefined;
}

/**
 * @param {unknown} value
 * @param {unknown} [title]
 */
function toChoice(value, title) {
  const text = typeof value === "string" && value ? value : JSON.stringify(value);
  return { value, label: typeof title === "string" && title !== text ? `${title} (${text})` : text };
}

/** @param {Schema} schema */
export const typeOf = (schema) => {
  if (typeof schema.type === "string") return schema.type;
  if (schema.properties) return "object";
  return schema.items || schema.prefixItems ? "array" : "JSON";
};

/**
 * Whether a value has the JSON type of a schema.
 * @param {unknown} value
 * @param {Schema} schema
 */
export function hasTypeOf(value, schema) {
  const type = typeOf(schema);
  if (type === "array") return Array.isArray(value);
  if (type === "object") return isObject(value);
  return type === "JSON" || typeof value === (type === "integer" ? "number" : type);
}
