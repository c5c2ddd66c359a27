// Converts Zod 3, which has no converter of its own. Zod's parser still enforces what JSON Schema cannot express.

/** JSON Schema's format for each of Zod's checks. @type {Record<string, string>} */
const FORMATS = { email: "email", uuid: "uuid", date: "date", url: "uri", datetime: "date-time" };

/**
 * @param {any} schema
 * @param {"input" | "output"} side
 * @returns {any}
 */
export function convertZod3(schema, side) {
  const def = schema._def;
  /** @param {any} inner */
  const convert = (inner) => convertZod3(inner, side);
  /** @type {Record<string, () => any>} */
  const converters = {
    String: () => ({ type: "string" }),
    Number: () => ({ type: "number" }),
    Boolean: () => ({ type: "boolean" }),
    Null: () => ({ type: "null" }),
    Any: () => ({}),
    Unknown: () => ({}),
    Literal: () => ({ const: def.value }),
    Enum: () => ({ type: "string", enum: def.values }),
    NativeEnum: () => ({
      enum: Object.values(def.values).filter((value) => typeof def.values[value] !== "number"),
    }),
    Array: () => ({
      type: "array",
      items: convert(def.type),
      minItems: (def.exactLength ?? def.minLength)?.value,
      maxItems: (def.exactLength ?? def.maxLength)?.value,
    }),
    Tuple: () => ({ type: "array", prefixItems: def.items.map(convert) }),
    Record: () => ({ type: "object", additionalProperties: convert(def.valueType) }),
    Object: () => {
      const fields = Object.entries(def.shape());
      return {
        type: "object",
        properties: Object.fromEntries(fields.map(([key, field]) => [key, convert(field)])),
        required: fields.filter(([, field]) => !field.isOptional()).map(([key]) => key),
        additionalProperties: def.unknownKeys === "strict" ? false : undefined,
      };
    },
    Intersection: () => ({ allOf: [convert(def.left), convert(def.right)] }),
    Nullable: () => ({ anyOf: [convert(def.innerType), { type: "null" }] }),
    Default: () => ({ ...convert(def.innerType), default: def.defaultValue() }),
    Effects: () => (side === "output" && def.effect.type === "transform" ? {} : convert(def.schema)),
    Pipeline: () => convert(side === "output" ? def.out : def.in),
    Branded: () => convert(def.type),
  };
  function convertUnionOrWrapper() {
    if (def.options) return { anyOf: def.options.map(convert) };
    if (def.innerType) return convert(def.innerType);
    throw Error(`${def.typeName} cannot be converted`);
  }
  const json = converters[def.typeName.replace("Zod", "")]?.() ?? convertUnionOrWrapper();
  for (const check of def.checks ?? []) applyCheck(json, check);
  return { ...json, description: def.description ?? json.description };
}

/**
 * @param {Record<string, unknown>} json
 * @param {any} check
 */
function applyCheck(json, { kind, value, inclusive, regex }) {
  const isString = json.type === "string";
  if (kind === "int") json.type = "integer";
  if (kind === "multipleOf") json.multipleOf = value;
  if (kind === "regex" && !regex.ignoreCase) json.pattern = regex.source;
  if (kind === "min" || kind === "length") {
    json[isString ? "minLength" : inclusive ? "minimum" : "exclusiveMinimum"] = value;
  }
  if (kind === "max" || kind === "length") {
    json[isString ? "maxLength" : inclusive ? "maximum" : "exclusiveMaximum"] = value;
  }
  json.format ??= FORMATS[kind];
}
