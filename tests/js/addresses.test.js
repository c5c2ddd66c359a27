import assert from "node:assert/strict";
import { test } from "node:test";
import { addressOf } from "../../loader/addresses.js";

const FOLDER = "https://site.test/static/runtime/0123456789abcdef";

for (const [renamed, retry, expected] of [
  [undefined, "", `${FOLDER}/boot.js`],
  [undefined, "retry=1", `${FOLDER}/boot.js?retry=1`],
  ["boot.abc.js", "", `${FOLDER}/boot.abc.js`],
  ["https://cdn.test/a.js?signature=1", "retry=1", "https://cdn.test/a.js?signature=1#retry=1"],
]) {
  test(`a file that the tag calls ${renamed} is at ${expected}`, () => {
    const site = {
      scriptUrl: "https://site.test/static/webmcp.js?v=1",
      files: renamed && JSON.stringify({ "012345": renamed }),
    };
    assert.equal(addressOf(site, "runtime/0123456789abcdef/boot.js", retry), expected);
  });
}
