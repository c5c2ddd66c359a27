// Puts the API on `document` and `navigator`, and takes it off again.

/** @import { Installation, WrappedContext } from "./types.js" */

import { startEarly } from "./early-start.js";
import { defineEventHandlers, eventTargets } from "./events.js";
import { coreMethods, createNavigatorContext, extensions } from "./extensions.js";
import { watchExternalTools } from "./external-tools.js";
import { readOptions } from "./options.js";
import { installPolyfill } from "./polyfill.js";
import { notify, python, rejectQueued, runtime, startPython } from "./python.js";
import { registerForWrappedContext } from "./readiness.js";
import { clear, KINDS, registrations, toolChangeListeners } from "./registrations.js";
import { page } from "./state.js";
import { clearAllMockToolResponses, clearToolCalls, createTestingApi } from "./testing.js";
import { listen } from "./transports.js";

/**
 * Give an object own properties, until `signal` aborts or else for good. A frozen object stays as it is.
 * @param {object} target
 * @param {object} members
 * @param {AbortSignal} [signal]
 */
function defineUntilAbort(target, members, signal) {
  for (const [name, value] of Object.entries(members)) {
    const previous = Object.getOwnPropertyDescriptor(target, name);
    Reflect.defineProperty(target, name, { value, configurable: true, writable: true });
    signal?.addEventListener("abort", () => {
      if (previous) Reflect.defineProperty(target, name, previous);
      else Reflect.deleteProperty(target, name);
    });
  }
}

/** @param {any} host `document` or `navigator` */
const contextOf = (host) => host.modelContext;

const WRAPPED_METHODS = [
  "registerTool",
  "unregisterTool",
  "getTools",
  "listTools",
  "executeTool",
  "callTool",
  "waitForToolsUntil",
  "addEventListener",
];

/**
 * Keep the methods of a context before our extensions shadow them.
 * @param {any} context
 * @returns {WrappedContext}
 */
const captureContext = (context) => ({
  ...Object.fromEntries(WRAPPED_METHODS.map((name) => [name, context[name]?.bind?.(context)])),
  takesJsonText: !!context.__isWebMCPPolyfill,
  testing: /** @type {any} */ (navigator).modelContextTesting,
});

/**
 * Until the page listens for `toolcall`, a call to a Python tool can skip the round trip that the event needs.
 * @param {EventTarget} target
 * @param {AbortSignal} signal
 */
function watchForToolCallListeners(target, signal) {
  const { addEventListener } = target;
  defineUntilAbort(
    target,
    {
      /** @param {Parameters<EventTarget["addEventListener"]>} args */
      addEventListener(...args) {
        if (args[0] === "toolcall") page.hasToolCallListener = true;
        addEventListener.apply(target, args);
      },
    },
    signal,
  );
}

/**
 * Install both contexts, the testing API and `__mcpBridge`.
 * @param {Installation} installation
 */
function installApi({ abortController: { signal }, options }) {
  if (!page.polyfill && !contextOf(document)) installPolyfill();
  const standard = contextOf(document) ?? page.polyfill;
  const modelContext = createNavigatorContext(standard);
  const modelContextTesting = createTestingApi(modelContext);

  eventTargets.add(modelContext);
  if (standard.dispatchEvent) eventTargets.add(standard);
  for (const target of eventTargets) watchForToolCallListeners(target, signal);
  for (const target of [modelContext, modelContextTesting]) {
    const fireToolChange = () => target.dispatchEvent(new Event("toolchange"));
    defineEventHandlers(target, ["toolchange"]);
    toolChangeListeners.add(fireToolChange);
    signal.addEventListener("abort", () => toolChangeListeners.delete(fireToolChange));
  }

  if (page.polyfill) defineUntilAbort(page.polyfill, coreMethods);
  defineUntilAbort(standard, extensions, signal);
  if (standard !== page.polyfill) {
    const register = modelContext.registerTool;
    const registerTool = async (/** @type {unknown} */ tool, options = {}) => await register(tool, options);
    defineUntilAbort(standard, { registerTool }, signal);
  }
  // After cleanup, `navigator.modelContext` is the standard context.
  if (!("modelContext" in navigator)) defineUntilAbort(navigator, { modelContext: standard });
  defineUntilAbort(navigator, { modelContext, modelContextTesting }, signal);

  const __mcpBridge = {
    server: {
      channel: options.tabChannel,
      get state() {
        return python.state;
      },
    },
    tools: registrations.tool,
    resources: registrations.resource,
    prompts: registrations.prompt,
    modelContext,
    modelContextTesting,
    isInitialized: true,
  };
  defineUntilAbort(window, { __mcpBridge }, signal);
}

/** A client that outlives this page must not be left waiting. `unload` would disable the back/forward cache. */
function onPageHide() {
  rejectQueued(Error("The page navigated away."));
  notify({ type: "pagehide" });
}

/** @param {unknown} [argument] */
export function initializeWebModelContext(argument) {
  if (page.installation) return;
  const options = readOptions(argument);
  const existing = [document, navigator].map(contextOf).filter((found) => found && found !== page.polyfill);
  const otherRuntime =
    existing.find((found) => found.__isBrowserMcpServer) ??
    /** @type {any} */ (window).__mcpBridge?.modelContext;
  const context = otherRuntime ?? existing[0];
  const wrapped = context && captureContext(context);
  const abortController = new AbortController();
  const { signal } = abortController;
  // Beside a runtime that already serves, a second server would run each call twice.
  const serves = !otherRuntime;
  page.installation = { abortController, options, serves, wrapped, externalTools: [], externalToolCount: 0 };

  if (serves) {
    installApi(page.installation);
    if (wrapped) watchExternalTools(page.installation, wrapped);
    if (options.tabChannel) listen("tab", options.tabChannel, false, signal);
    if (options.iframeChannel) listen("iframe", options.iframeChannel, !options.hasAllowedOrigins, signal);
    addEventListener("pagehide", onPageHide, { signal });
  }
  runtime?.initialize();
  startEarly();
  if (options.startsEagerly) startPython();
  if (wrapped) registerForWrappedContext();
}

export function cleanupWebModelContext() {
  const { installation } = page;
  if (!installation) return;
  rejectQueued(Error("The server was stopped."));
  runtime?.cleanup();
  KINDS.forEach(clear);
  clearAllMockToolResponses();
  clearToolCalls();
  eventTargets.clear();
  page.installation = undefined;
  installation.abortController.abort();
}
