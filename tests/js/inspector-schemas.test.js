import assert from "node:assert/strict";
import { test } from "node:test";
import { choicesIn, hasTypeOf, resolve, splitUnion } from "../../loader/inspector/schemas.js";

test("a reference and allOf are merged, and the schema's own keywords win", () => {
  const root = { $defs: { "a/b": { title: "Theirs", properties: { a: {} }, required: ["a"] } } };
  const schema = { $ref: "#/$defs/a~1b", allOf: [{ properties: { b: {} }, required: ["b"] }], title: "Own" };
  assert.deepEqual(resolve(schema, root), {
    title: "Own",
    properties: { a: {}, b: {} },
    required: ["a", "b"],
  });
});

test("a reference to itself ends", () => {
  const root = { type: "string", allOf: [{ $ref: "#" }, { $ref: "#" }] };
  assert.equal(resolve(root, root).type, "string");
});

for (const $ref of ["#/missing/part", "#/%", "https://a.test/schema.json"]) {
  test(`the reference ${$ref} is ignored`, () =>
    assert.deepEqual(resolve({ $ref, title: "T" }, {}), { title: "T" }));
}

test("null is split from a union, however that is written", () => {
  for (const schema of [{ type: ["string", "null"] }, { anyOf: [{ type: "string" }, { type: "null" }] }]) {
    assert.deepEqual(splitUnion(schema, {}), { members: [{ type: "string" }], isNullable: true });
  }
});

test("a union beside properties is not split", () => {
  const schema = { properties: { a: {} }, oneOf: [{ required: ["a"] }, { required: ["b"] }] };
  assert.deepEqual(splitUnion(schema, {}), { members: [schema], isNullable: false });
});

test("constants, enums and booleans are choices, labelled with their titles", () => {
  const members = [{ const: 1, title: "One" }, { enum: ["a", ""], enumNames: ["A"] }, { type: "boolean" }];
  assert.deepEqual(
    choicesIn(members).map(({ label }) => label),
    ["One (1)", "A (a)", '""', "false", "true"],
  );
});

test("one open member leaves no choices", () => {
  assert.equal(choicesIn([{ const: 1 }, { type: "string" }]), undefined);
});

test("a value is matched with the type that a schema states or implies", () => {
  const matching = (schema) => [1, "a", [], {}, null].filter((value) => hasTypeOf(value, schema));
  assert.deepEqual(matching({ type: "integer" }), [1]);
  assert.deepEqual(matching({ items: {} }), [[]]);
  assert.deepEqual(matching({ properties: {} }), [{}]);
  assert.equal(matching({}).length, 5);
});
