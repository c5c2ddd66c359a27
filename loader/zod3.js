// Zod 3 cannot describe itself. What JSON Schema cannot say, such as a refinement, Zod's own parse still enforces.

/**
 * @param {any} schema
 * @param {"input" | "output"} side
 * @returns {any}
 */
export function walkZod3(schema, side) {
  const def = schema._def;
  /** @param {any} inner */
  const walk = (inner) => walkZod3(inner, side);
  /** @type {Record<string, () => any>} */
  const kinds = {
    String: () => ({ type: "string" }),
    Number: () => ({ type: "number" }),
    Boolean: () => ({ type: "boolean" }),
    Null: () => ({ type: "null" }),
    Any: () => ({}),
    Unknown: () => ({}),
    Literal: () => ({ const: def.value }),
    Enum: () => ({ type: "string", enum: def.values }),
    NativeEnum: () => ({ enum: Object.values(def.values).filter((v) => typeof def.values[v] !== "number") }),
    Array: () => ({
      type: "array",
      items: walk(def.type),
      minItems: (def.exactLength ?? def.minLength)?.value,
      maxItems: (def.exactLength ?? def.maxLength)?.value,
    }),
    Tuple: () => ({ type: "array", prefixItems: def.items.map(walk) }),
    Record: () => ({ type: "object", additionalProperties: walk(def.valueType) }),
    Object: () => {
      const fields = Object.entries(def.shape());
      return {
        type: "object",
        properties: Object.fromEntries(fields.map(([key, field]) => [key, walk(field)])),
        required: fields.filter(([, field]) => !field.isOptional()).map(([key]) => key),
        additionalProperties: def.unknownKeys === "strict" ? false : undefined,
      };
    },
    Intersection: () => ({ allOf: [walk(def.left), walk(def.right)] }),
    Nullable: () => ({ anyOf: [walk(def.innerType), { type: "null" }] }),
    Default: () => ({ ...walk(def.innerType), default: def.defaultValue() }),
    Effects: () => (side === "output" && def.effect.type === "transform" ? {} : walk(def.schema)),
    Pipeline: () => walk(side === "output" ? def.out : def.in),
    Branded: () => walk(def.type),
  };
  const json =
    kinds[def.typeName.slice(3)]?.() ??
    (def.options ? { anyOf: def.options.map(walk) } : def.innerType && walk(def.innerType));
  if (!json) throw Error(`${def.typeName} cannot be converted`);
  for (const { kind, value, inclusive, regex } of def.checks ?? []) {
    const text = json.type === "string";
    if (kind === "int") json.type = "integer";
    if (kind === "multipleOf") json.multipleOf = value;
    if (kind === "regex" && !regex.ignoreCase) json.pattern = regex.source;
    if (kind === "min" || kind === "length")
      json[text ? "minLength" : inclusive ? "minimum" : "exclusiveMinimum"] = value;
    if (kind === "max" || kind === "length")
      json[text ? "maxLength" : inclusive ? "maximum" : "exclusiveMaximum"] = value;
    json.format ??= /** @type {any} */ ({
      email: kind,
      uuid: kind,
      date: kind,
      url: "uri",
      datetime: "date-time",
    })[kind];
  }
  return { ...json, description: def.description ?? json.description };
}
