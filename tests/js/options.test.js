import assert from "node:assert/strict";
import { test } from "node:test";
import { attributes, readOptions, shouldAutoInitialize } from "../../loader/options.js";
import { readCases } from "./cases.js";

/** Set what the module reads: the tag's attributes, and the options of a window that has a parent. */
function configure(given = {}, windowOptions = undefined) {
  for (const name of Object.keys(attributes)) delete attributes[name];
  Object.assign(attributes, given);
  globalThis.window = { __webModelContextOptions: windowOptions, __pywebmcp: { problems: [] } };
  globalThis.parent = {};
}

for (const each of readCases("options")) {
  test(`as in Python, ${each.name}`, () => {
    configure(each.attributes, each.window);
    const { tabChannel = null, iframeChannel = null, hasAllowedOrigins } = readOptions(each.argument);
    assert.deepEqual([tabChannel, iframeChannel], [each.tabChannel, each.iframeChannel]);
    if (iframeChannel) assert.equal(hasAllowedOrigins, each.iframeOrigins !== null);
  });
}

for (const [given, autoInitialize, expected] of [
  [{}, undefined, true],
  [{}, false, false],
  [{ "auto-initialize": " False " }, true, false],
  [{ "auto-initialize": "true" }, false, true],
  [{ options: '{"autoInitialize": false}' }, true, false],
  [{ options: '{"autoInitialize": true}' }, false, true],
]) {
  test(`with ${JSON.stringify(given)} and ${autoInitialize} on the window, autoInitialize is ${expected}`, () => {
    configure(given, { autoInitialize });
    assert.equal(shouldAutoInitialize(), expected);
  });
}

test("a top window has no iframe server", () => {
  configure();
  globalThis.parent = globalThis.window;
  assert.equal(readOptions().iframeChannel, undefined);
});

test("a custom transport replaces both servers, and starts Python at once", () => {
  configure();
  const { tabChannel, iframeChannel, startsEagerly } = readOptions({ transport: { create() {} } });
  assert.deepEqual([tabChannel, iframeChannel, startsEagerly], [undefined, undefined, true]);
});
