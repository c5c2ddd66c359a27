import assert from "node:assert/strict";
import { test } from "node:test";
import { messageOf } from "../../loader/errors.js";

for (const [name, thrown, text] of [
  ["an error", Error("no"), "no"],
  ["an error without a message", new RangeError(), "RangeError"],
  ["a string", "plain", "plain"],
  ["a plain object", { code: 7 }, '{"code":7}'],
  ["null", null, "null"],
  ["an object that cannot become a string", Object.create(null), "An unreadable error"],
]) {
  test(`the text of ${name}`, () => assert.equal(messageOf(thrown), text));
}
