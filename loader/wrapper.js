// The methods of the guide and of MCP-B's extensions, which both faces carry, and the testing API.

/** @import { Kind } from "./types.js" */

import { clear, held, list, page, register, remove, replace } from "./entries.js";
import { asking } from "./invoke.js";
import { link, request, tell, wake } from "./link.js";
import { framed, pythonKnowsMore } from "./standard.js";

/** @type {Kind[]} */
export const KINDS = ["tool", "resource", "prompt"];

/**
 * A list answers from what is held. If Python could know more it wakes, and a change event follows.
 * @param {Kind} kind
 */
function listNow(kind) {
  if (
    link.state === "asleep" &&
    (pythonKnowsMore() || page.unseen || framed().some((frame) => frame.held.tool.size))
  )
    wake();
  return list(kind);
}

/** @param {Kind} kind */
const unregistering = (kind) => (/** @type {any} */ target) => {
  const entry = held[kind].get(target?.name ?? target);
  if (entry?.callbacks) remove(entry);
};

/** @param {Kind} kind */
const registering = (kind) => (/** @type {unknown} */ descriptor, /** @type {any} */ options) =>
  register(kind, descriptor, options);

/**
 * @param {string} op
 * @param {Kind} kind
 * @param {string} key
 * @param {unknown} args
 * @param {{signal?: AbortSignal}} [options]
 */
const call = (op, kind, key, args, options) => request(op, [key, args], options?.signal, held[kind].get(key));

const isTemplate = (/** @type {{uri: string}} */ resource) => resource.uri.includes("{");

const listTools = () =>
  [...listNow("tool"), ...structuredClone(page.foreign ?? [])].map((tool) => ({
    ...tool,
    inputSchema: { type: "object", properties: {}, ...tool.inputSchema },
  }));

/** What `waitForToolsUntil` was given, while it is pending. @type {Set<Promise<unknown>>} */
export const waits = new Set();

/** What the guide calls the core methods, and what the standard has added since Chromium 156. Our polyfill keeps them after cleanup. */
export const coreMethods = {
  /** @param {any} [context] */
  provideContext(context) {
    // Tools are always replaced; resources and prompts only when they are given.
    const lists = KINDS.map((kind) => [kind, context?.[`${kind}s`] ?? (kind === "tool" && [])]);
    replace(/** @type {any} */ (lists.filter(([, descriptors]) => descriptors)));
  },
  clearContext: () => KINDS.forEach(clear),
  unregisterTool: unregistering("tool"),
  /** @param {unknown} promise */
  waitForToolsUntil(promise) {
    /** @type {Promise<unknown>} */
    const wait = Promise.allSettled([promise]).then(() => waits.delete(wait));
    waits.add(wait);
    page.below?.constructor.prototype.waitForToolsUntil?.call(page.below, promise);
  },
};

export const extensions = {
  ...coreMethods,
  ...asking(0),
  __isBrowserMcpServer: true,
  listTools,
  /** @type {(params: any, options?: any) => Promise<unknown>} */
  callTool: (params, options) => call("call", "tool", params?.name, params?.arguments, options),
  registerResource: registering("resource"),
  unregisterResource: unregistering("resource"),
  listResources: () => listNow("resource").filter((resource) => !isTemplate(resource)),
  listResourceTemplates: () =>
    listNow("resource")
      .filter(isTemplate)
      .map(({ uri, ...rest }) => ({ uriTemplate: uri, ...rest })),
  readResource: (/** @type {unknown} */ uri) => call("read", "resource", `${uri}`, {}),
  notifyResourceUpdated: (/** @type {unknown} */ uri) => tell("updated", `${uri}`),
  registerPrompt: registering("prompt"),
  unregisterPrompt: unregistering("prompt"),
  listPrompts: () =>
    listNow("prompt").map(({ argsSchema, ...prompt }) => ({
      ...prompt,
      arguments: Object.entries(argsSchema?.properties ?? {}).map(([name, { description }]) => ({
        name,
        description,
        required: !!argsSchema.required?.includes(name),
      })),
    })),
  getPrompt: (/** @type {string} */ name, /** @type {unknown} */ args) => call("get", "prompt", name, args),
};

/**
 * What `navigator.modelContext` has beside the extensions.
 * @param {any} standard the standard context under it
 */
export const guideMethods = (standard) => ({
  registerTool: registering("tool"),
  getTools: (/** @type {unknown} */ options) => standard.getTools(options),
  /** @type {(tool: any, args: any, options?: any) => Promise<unknown>} */
  executeTool: (tool, args, options) =>
    typeof tool === "string"
      ? call("call", "tool", tool, args, options)
      : standard.executeTool(tool, args, options),
});

/** Mocks, by tool name, as JSON text. They are held here so that setting one does not wake Python. */
export const mocks = new Map();

/** @param {EventTarget} wrapper */
export function makeTesting(wrapper) {
  return Object.assign(new EventTarget(), {
    // Without this, @mcp-b/global 1.x takes us for the browser and starts a second server.
    __isWebMCPPolyfill: true,
    listTools: () =>
      listTools().map(({ name, description, inputSchema }) => ({
        name,
        description,
        inputSchema: JSON.stringify(inputSchema),
      })),
    /** @type {(name: string, text: string, options?: any) => Promise<unknown>} */
    executeTool: (name, text, options) => call("test", "tool", name, text, options),
    /** @param {() => void} callback */
    registerToolsChangedCallback: (callback) => wrapper.addEventListener("toolschanged", () => callback()),
    getRegisteredTools: listTools,
    getToolCalls: () => tell("history") ?? [],
    clearToolCalls: () => tell("forget"),
    /** @type {(name: string, response: unknown) => void} */
    setMockToolResponse: (name, response) => void mocks.set(name, JSON.stringify(response) ?? "null"),
    clearMockToolResponse: (/** @type {string} */ name) => void mocks.delete(name),
    clearAllMockToolResponses: () => mocks.clear(),
    reset() {
      tell("forget");
      mocks.clear();
    },
  });
}
