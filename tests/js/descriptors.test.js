import assert from "node:assert/strict";
import { test } from "node:test";
import { z } from "zod";
import "./build-constants.js";
import { checkOrigins, createRegistration, standardDescriptor } from "../../loader/descriptors.js";

const TOOL = { name: "t", description: "A tool", execute() {} };
const register = (more, provided) =>
  createRegistration("tool", { ...TOOL, ...more }, new Set(["taken"]), provided);

const cyclic = {};
cyclic.self = cyclic;
const BAD_NAME = /needs a name of 1 to 128 letters, digits or _\.-$/;

for (const [fault, more, name, message] of [
  ["no name", { name: undefined }, "TypeError", "A tool needs a name."],
  ["no function", { execute: "f" }, "TypeError", 'The tool "t" needs a function as execute.'],
  ["no description", { description: undefined }, "TypeError", 'The tool "t" needs a description.'],
  ["an empty description", { description: "" }, "InvalidStateError", 'The tool "t" needs a description.'],
  ["an empty name", { name: "" }, "InvalidStateError", BAD_NAME],
  ["a space in its name", { name: "a b" }, "InvalidStateError", BAD_NAME],
  ["a name of 129 letters", { name: "a".repeat(129) }, "InvalidStateError", BAD_NAME],
  ["a name that is taken", { name: "taken" }, "InvalidStateError", 'The tool "taken" is already registered.'],
  ["text as a schema", { inputSchema: "{}" }, "TypeError", /unusable inputSchema: not an object\.$/],
  ["a cyclic schema", { outputSchema: cyclic }, "TypeError", /unusable outputSchema: Converting circular/],
  ["a date in its schema", { inputSchema: { when: z.date() } }, "TypeError", /unusable inputSchema: Date/],
  ["text as unchecked", { unchecked: "a" }, "TypeError", 'The tool "t" needs a list of names as unchecked.'],
]) {
  test(`a tool with ${fault} is refused`, () => assert.throws(() => register(more), { name, message }));
}

test("a prompt's errors use its own members' names", () => {
  const create = (descriptor) => () => createRegistration("prompt", descriptor, new Set());
  assert.throws(create({ name: "p" }), { message: 'The prompt "p" needs a function as get.' });
  assert.throws(create({ name: "p", get() {}, argsSchema: 1 }), /unusable argsSchema/);
});

test("a tool's name, title and description become strings, and unknown members are dropped", () => {
  const { descriptor } = register({ name: 1, title: "\ud800", description: 2, outputSchema: null, extra: 3 });
  assert.deepEqual(JSON.parse(descriptor), { name: "1", title: "\ufffd", description: "2" });
});

test("a form's tool needs neither a function nor a description's text", () => {
  assert.equal(register({ execute: undefined, description: "" }, { source: "form" }).source, "form");
});

test("only a library's schema gives a parser", () => {
  const { parsers } = register({ inputSchema: { a: z.string() }, outputSchema: { type: "object" } });
  assert.deepEqual([typeof parsers.input, parsers.output], ["function", undefined]);
});

test("the standard's API gets the output schema of a page's tool, but not of a Python tool", () => {
  const outputSchema = { type: "object" };
  assert.deepEqual(standardDescriptor(register({ outputSchema })).outputSchema, outputSchema);
  assert.equal(standardDescriptor(register({ outputSchema }, { source: "python" })).outputSchema, undefined);
});

for (const origin of [
  "https://a.test",
  "http://localhost:1",
  "http://a.localhost",
  "http://127.0.0.2",
  "http://[::1]",
]) {
  test(`tools may be shared with ${origin}`, () => assert.deepEqual(checkOrigins([origin]), [origin]));
}

for (const origin of ["http://a.test", "http://localhost.a.test", "http://127.0.0.1.a.test", "a.test", "*"]) {
  test(`tools may not be shared with ${origin}`, () => {
    assert.throws(() => checkOrigins([origin]), { name: "SecurityError" });
  });
}
