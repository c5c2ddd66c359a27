import assert from "node:assert/strict";
import { test } from "node:test";
import { permits } from "../../loader/sharing/policy.js";

const [EMBEDDER, SOURCE, OTHER] = ["https://embedder.test", "https://source.test", "https://other.test"];

const permitted = (iframe) => [EMBEDDER, SOURCE, OTHER].filter((each) => permits(iframe, EMBEDDER, each));

for (const [directive, origins] of [
  [undefined, [EMBEDDER]],
  ["", [SOURCE]],
  ["'src'", [SOURCE]],
  ["'SELF'", [EMBEDDER]],
  ["'none'", []],
  ["self", []],
  ["*", [EMBEDDER, SOURCE, OTHER]],
  [`'self'  ${OTHER}:443/path`, [EMBEDDER, OTHER]],
  ["http://other.test https://other.test:8443", []],
]) {
  test(`the allowlist ${JSON.stringify(directive)} permits ${origins.join(", ") || "no origin"}`, () => {
    assert.deepEqual(permitted({ directive, srcOrigin: SOURCE }), origins);
  });
}

test("the source of an iframe without an address is its embedder", () => {
  for (const srcOrigin of [undefined, "null"])
    assert.deepEqual(permitted({ directive: "", srcOrigin }), [EMBEDDER]);
});
