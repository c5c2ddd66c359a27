import assert from "node:assert/strict";
import { test } from "node:test";
import { z } from "zod-3";
import { convertZod3 } from "../../loader/zod3.js";

const convert = (schema, side) => JSON.parse(JSON.stringify(convertZod3(schema, side)));

for (const [name, schema, json] of [
  ["a union", z.union([z.literal(1), z.boolean()]), { anyOf: [{ const: 1 }, { type: "boolean" }] }],
  [
    "a nullable address",
    z.string().email().nullable(),
    { anyOf: [{ type: "string", format: "email" }, { type: "null" }] },
  ],
  [
    "a record",
    z.record(z.number().gt(0)),
    { type: "object", additionalProperties: { type: "number", exclusiveMinimum: 0 } },
  ],
  ["a tuple", z.tuple([z.null()]), { type: "array", prefixItems: [{ type: "null" }] }],
  [
    "a bounded array",
    z.array(z.string().regex(/^a/)).max(2),
    { type: "array", items: { type: "string", pattern: "^a" }, maxItems: 2 },
  ],
  ["a pattern that ignores case", z.string().regex(/^a/i), { type: "string" }],
  ["an exact length", z.string().length(2), { type: "string", minLength: 2, maxLength: 2 }],
  [
    "a strict object",
    z.object({}).strict(),
    { type: "object", properties: {}, required: [], additionalProperties: false },
  ],
  ["a numeric TypeScript enum", z.nativeEnum({ A: 0, 0: "A" }), { enum: [0] }],
]) {
  test(`${name} keeps its meaning`, () => assert.deepEqual(convert(schema, "input"), json));
}

test("a pipeline is its first schema as input, and its last as output", () => {
  const schema = z.string().transform(Number).pipe(z.number());
  assert.deepEqual(convert(schema, "input"), { type: "string" });
  assert.deepEqual(convert(schema, "output"), { type: "number" });
});

test("a transform may output anything", () => {
  assert.deepEqual(convert(z.string().transform(Number), "output"), {});
});
