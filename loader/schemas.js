// Zod and other Standard Schemas become JSON Schema here, since a browser would take their internals for a schema.

/** @import { Parse } from "./types.js" */

import { walkZod3 } from "./zod3.js";

/** @param {any} value */
const isLive = (value) => value?.["~standard"] || value?.safeParseAsync;

/**
 * @param {any} schema
 * @param {unknown} value
 */
function validate(schema, value) {
  if (!schema.safeParseAsync) return schema["~standard"].validate(value);
  return schema
    .safeParseAsync(value)
    .then((/** @type {any} */ r) => ({ value: r.data, issues: r.error?.issues }));
}

/**
 * @param {any} schema
 * @param {"input" | "output"} side
 */
function toJson(schema, side) {
  if (schema?._def?.typeName) return walkZod3(schema, side);
  const convert = schema?.["~standard"]?.jsonSchema?.[side];
  if (!convert) throw Error("it lacks ~standard.jsonSchema");
  try {
    return convert({ target: "draft-2020-12" });
  } catch {
    return convert({ target: "draft-07" });
  }
}

/**
 * A shape is `{name: schema}`: an object schema without its wrapper.
 * @param {Record<string, any>} shape
 * @param {"input" | "output"} side
 * @returns {[object, Parse]}
 */
function fromShape(shape, side) {
  const fields = Object.entries(shape);
  const properties = fields.map(([key, schema]) => {
    const { $schema, ...json } = toJson(schema, side);
    const step = encodeURIComponent(key.replaceAll("~", "~0").replaceAll("/", "~1"));
    return [key, JSON.parse(JSON.stringify(json).replaceAll('"$ref":"#', `"$ref":"#/properties/${step}`))];
  });
  const required = fields.filter(([, s]) => !(s.isOptional?.() ?? !s["~standard"].validate().issues));
  return [
    { type: "object", properties: Object.fromEntries(properties), required: required.map(([key]) => key) },
    async (given) => {
      const issues = [];
      const values = [];
      for (const [key, schema] of fields) {
        const parsed = await validate(schema, given?.[key]);
        for (const { message, path = [] } of parsed.issues ?? [])
          issues.push({ message, path: [key, ...path] });
        if (parsed.value !== undefined) values.push([key, parsed.value]);
      }
      return issues.length ? { issues } : { value: Object.fromEntries(values) };
    },
  ];
}

/**
 * Give a schema as JSON Schema, with its own parser if it has one.
 * @param {any} schema
 * @param {"input" | "output"} side
 * @returns {[any, Parse?]}
 */
export function convert(schema, side) {
  if (isLive(schema)) {
    const json = toJson(schema, side);
    if (side === "input" && json.type !== "object") throw Error("its root is not an object");
    return [json, async (value) => validate(schema, value)];
  }
  return Object.values(schema ?? {}).some(isLive) ? fromShape(schema, side) : [schema];
}
