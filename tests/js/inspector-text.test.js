import assert from "node:assert/strict";
import { test } from "node:test";
import { formatBytes } from "../../loader/inspector/text.js";
import { expand, variablesOf } from "../../loader/inspector/uri-templates.js";

test("a size changes its unit where it would round to 1000", () => {
  assert.deepEqual([999, 1000, 999_499, 999_500].map(formatBytes), ["999 B", "1 KB", "999 KB", "1.0 MB"]);
});

test("a URI template's variables are named without their modifiers", () => {
  assert.deepEqual(variablesOf("a://{+path*}/{id:3}{?q,n}"), ["path", "id", "q", "n"]);
});

for (const [template, uri] of [
  ["a://{path}", "a://x%2Fy%20z"],
  ["a://{+path}", "a://x/y%20z"],
  ["a://s{/n,n}{.n}{#path}", "a://s/0/0.0#x/y%20z"],
  ["a://s{;n}{?missing,n}{&n}", "a://s;n=0?n=0&n=0"],
  ["a://s{?missing,constructor}", "a://s"],
]) {
  test(`${template} expands to ${uri}`, () => assert.equal(expand(template, { path: "x/y z", n: 0 }), uri));
}
