// Zod and other Standard Schemas become JSON Schema here, since a browser would mistake their internals for one.

/** @import { Parse } from "./types.js" */

import { convertZod3 } from "./zod3.js";

/** @param {any} value */
const isLibrarySchema = (value) => value?.["~standard"] || value?.safeParseAsync;

/** @param {any} schema */
const isOptional = (schema) => schema.isOptional?.() ?? !schema["~standard"].validate(undefined).issues;

/**
 * @param {any} schema
 * @param {unknown} value
 */
function validate(schema, value) {
  if (!schema.safeParseAsync) return schema["~standard"].validate(value);
  return schema
    .safeParseAsync(value)
    .then((/** @type {any} */ parsed) => ({ value: parsed.data, issues: parsed.error?.issues }));
}

/**
 * @param {any} schema
 * @param {"input" | "output"} side
 */
function toJsonSchema(schema, side) {
  if (schema?._def?.typeName) return convertZod3(schema, side);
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
 * @returns {{jsonSchema: object, parse: Parse}}
 */
function convertShape(shape, side) {
  const fields = Object.entries(shape);
  const properties = fields.map(([key, schema]) => {
    const { $schema, ...json } = toJsonSchema(schema, side);
    // The field's references now start one level down.
    const pointer = encodeURIComponent(key.replaceAll("~", "~0").replaceAll("/", "~1"));
    return [key, JSON.parse(JSON.stringify(json).replaceAll('"$ref":"#', `"$ref":"#/properties/${pointer}`))];
  });
  const required = fields.filter(([, schema]) => !isOptional(schema)).map(([key]) => key);
  return {
    jsonSchema: { type: "object", properties: Object.fromEntries(properties), required },
    async parse(given) {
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
  };
}

/**
 * Return a schema as JSON Schema, with its own parser if it has one.
 * @param {any} schema
 * @param {"input" | "output"} side
 * @returns {{jsonSchema: any, parse?: Parse}}
 */
export function convertSchema(schema, side) {
  if (isLibrarySchema(schema)) {
    const jsonSchema = toJsonSchema(schema, side);
    if (side === "input" && jsonSchema.type !== "object") throw Error("its root is not an object");
    return { jsonSchema, parse: async (value) => validate(schema, value) };
  }
  return Object.values(schema ?? {}).some(isLibrarySchema)
    ? convertShape(schema, side)
    : { jsonSchema: schema };
}
