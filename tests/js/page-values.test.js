import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { pack, unpack } from "../../loader/tool-host/page-values.js";

const roundTrip = (value) => unpack(pack(value, "It"));

for (const [name, value] of Object.entries({
  "JSON values": { a: [1.5, "é😀", true, null, {}] },
  "nested bytes": [{ data: Uint8Array.of(0, 128, 255) }],
  "more bytes than one call takes as arguments": Uint8Array.from({ length: 300_000 }, (_, index) => index),
  "keys that look like the marker": { $bytes: "AA==", $$bytes: { $bytes: 1 } },
  "a key named __proto__": JSON.parse('{"__proto__": {"$bytes": 1}}'),
})) {
  test(`a round trip keeps ${name}`, () => assert.deepEqual(roundTrip(value), value));
}

test("bytes are written as base64 under the marker", () => {
  assert.equal(pack(Uint8Array.of(9, 1, 2).subarray(1), "It"), '{"$bytes":"AQI="}');
});

test("a buffer, clamped bytes and another realm's bytes are all bytes", () => {
  const given = [Uint8Array.of(1).buffer, Uint8ClampedArray.of(1), runInNewContext("Uint8Array.of(1)")];
  assert.deepEqual(roundTrip(given), Array(3).fill(Uint8Array.of(1)));
});

test("undefined becomes null, and toJSON is used", () => {
  assert.deepEqual(roundTrip({ a: undefined, b: new Date(0) }), { a: null, b: "1970-01-01T00:00:00.000Z" });
});

const cyclic = [];
cyclic.push(cyclic);

for (const [value, cause] of [
  [Number.NaN, "the number NaN"],
  [1n, "a value of type BigInt"],
  [new Map(), "a value of type Map"],
  [() => {}, "a value of type Function"],
  [new Float32Array(1), "a value of type Float32Array"],
  [cyclic, "a cycle, or more than 128 levels"],
]) {
  test(`${cause} is refused`, () => {
    const message = `The result cannot be sent: it has ${cause}. Use JSON values or bytes.`;
    assert.throws(() => pack({ value }, "The result"), { name: "TypeError", message });
  });
}
