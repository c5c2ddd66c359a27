// Puts the stand-in in the page's slots, and takes it out again.

import { clear, held, page, watchers } from "./entries.js";
import { addHandlers, faces, nextTask, toolsChanged } from "./events.js";
import { link, refuseHeld, tell, wake } from "./link.js";
import { listen, onPageHide } from "./messages.js";
import { readOptions } from "./options.js";
import { core, installCore } from "./standard.js";
import { coreMethods, extensions, guideMethods, KINDS, makeTesting, mocks } from "./wrapper.js";

/**
 * Give an object own properties until `signal` aborts. An object that is frozen stays as it is.
 * @param {object} target
 * @param {object} members
 * @param {AbortSignal} [signal]
 */
function lend(target, members, signal) {
  for (const [name, value] of Object.entries(members)) {
    const before = Object.getOwnPropertyDescriptor(target, name);
    Reflect.defineProperty(target, name, { value, configurable: true, writable: true });
    signal?.addEventListener("abort", () =>
      before ? Reflect.defineProperty(target, name, before) : Reflect.deleteProperty(target, name),
    );
  }
}

/**
 * Keep count of the tools below that are not ours, since only they make a list worth waking Python for.
 * @param {any} below
 * @param {AbortSignal} signal
 */
function watchBelow(below, signal) {
  let busy = false;
  async function count() {
    if (busy) return;
    busy = true;
    await nextTask();
    busy = false;
    if (link.receive) return tell("below");
    const tools = await (below.getTools?.() ?? (page.testing ?? below).listTools?.() ?? []);
    const unseen = tools.filter(
      (/** @type {any} */ tool) => (tool.window ?? window) !== window || !held.tool.has(tool.name),
    ).length;
    if (unseen !== (page.unseen ?? 0)) toolsChanged();
    page.unseen = unseen;
  }
  // A context that refuses to list has nothing to show.
  const recount = () => count().catch(() => {});
  below.addEventListener?.("toolchange", recount, { signal });
  page.testing?.registerToolsChangedCallback?.(recount);
  recount();
}

/**
 * @param {AbortSignal} signal
 * @param {string | undefined} channel
 */
function wrap(signal, channel) {
  const { below } = page;
  if (!core && !(/** @type {any} */ (document).modelContext)) installCore();
  const standard = /** @type {any} */ (document).modelContext ?? core;
  const wrapper = Object.assign(new EventTarget(), extensions, guideMethods(standard));
  const testing = makeTesting(wrapper);
  const { registerTool } = wrapper;
  page.wrapper = wrapper;

  const relay = () => {
    for (const target of [wrapper, testing]) target.dispatchEvent(new Event("toolchange"));
  };
  for (const target of [wrapper, testing]) addHandlers(target, ["toolchange"]);
  watchers.add(relay);
  faces.add(wrapper).add(standard);
  signal.addEventListener("abort", () => watchers.delete(relay));

  if (core) lend(core, coreMethods);
  lend(standard, extensions, signal);
  if (standard !== core)
    lend(
      standard,
      {
        registerTool: async (/** @type {unknown} */ tool, options = {}) => await registerTool(tool, options),
      },
      signal,
    );
  // What is lent is taken back on cleanup, so the core is what stays in the slot.
  if (!("modelContext" in navigator)) lend(navigator, { modelContext: standard });
  lend(navigator, { modelContext: wrapper, modelContextTesting: testing }, signal);
  const server = {
    channel,
    get state() {
      return link.state;
    },
  };
  const { tool: tools, resource: resources, prompt: prompts } = held;
  const bridge = {
    server,
    tools,
    resources,
    prompts,
    modelContext: wrapper,
    modelContextTesting: testing,
    isInitialized: true,
  };
  lend(window, { __mcpBridge: bridge }, signal);
  if (below) watchBelow(below, signal);
}

/** @param {unknown} [argument] */
export function initializeWebModelContext(argument) {
  if (page.life) return;
  const options = readOptions(argument);
  page.life = new AbortController();
  const { signal } = page.life;
  const found = [document, navigator]
    .map((/** @type {any} */ host) => host.modelContext)
    .filter((context) => context && context !== core);
  const serving =
    found.find((context) => context.__isBrowserMcpServer) ??
    /** @type {any} */ (window).__mcpBridge?.modelContext;
  page.below = serving ?? found[0];
  page.register = page.below?.registerTool;
  page.testing = /** @type {any} */ (navigator).modelContextTesting;
  page.options = options;

  // Beside a runtime that already serves, a second server would run each call twice.
  if (!serving) {
    wrap(signal, options.tab);
    if (options.tab) listen(window, 0, options.tab, true, signal);
    if (options.iframe) listen(parent, 1, options.iframe, options.open, signal);
    addEventListener("pagehide", onPageHide, { signal });
  }
  tell("initialize");
  if (options.eager || (link.python && page.below)) wake();
}

export function cleanupWebModelContext() {
  const { life } = page;
  if (!life) return;
  refuseHeld(Error("The server was stopped."));
  tell("cleanup");
  KINDS.forEach(clear);
  mocks.clear();
  faces.clear();
  for (const key in page) Reflect.deleteProperty(page, key);
  life.abort();
}
