import assert from "node:assert/strict";
import { test } from "node:test";
import { contentHash } from "../../loader/records/hash.js";
import { readCases } from "./cases.js";

for (const { text, hash } of readCases("hashes")) {
  test(`${JSON.stringify(text)} has the hash that the build gives it`, () => {
    assert.equal(contentHash(new TextEncoder().encode(text)), hash);
  });
}
