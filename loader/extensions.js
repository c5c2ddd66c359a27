// The methods that MCP-B adds to the standard's. Both `document.modelContext` and `navigator.modelContext` have them.

/** @import { Kind } from "./protocol.js" */

import { clientRequests } from "./client.js";
import { completeList, descendantFrames } from "./frames.js";
import { logProblem } from "./problems.js";
import { notify, python, request, startPython, toJson } from "./python.js";
import { completeRegistrations } from "./readiness.js";
import {
  clear,
  isFromPage,
  KINDS,
  listDescriptors,
  register,
  registrations,
  remove,
  replace,
} from "./registrations.js";
import { executeTool, getTools } from "./standard.js";
import { nextId, page, pendingWaits } from "./state.js";

/**
 * List what is registered now. If more is to be found, go and find it: a change event then follows.
 * @param {Kind} kind
 */
function list(kind) {
  if (python.state === "asleep") {
    const hasExternalTools =
      page.installation?.externalToolCount || descendantFrames().some((frame) => frame.tools.size);
    if (hasExternalTools) startPython();
    else completeList();
  } else {
    completeRegistrations();
  }
  return listDescriptors(kind);
}

/** @param {Kind} kind */
const registerMethod = (kind) => (/** @type {unknown} */ descriptor, /** @type {any} */ options) =>
  register(kind, descriptor, options);

/** @type {Record<string, string>} */
const HOW_TO_REMOVE = {
  python: "remove it in Python",
  form: "remove the form's toolname",
  backend: "remove it on the server",
};

/** @param {Kind} kind */
const unregisterMethod = (kind) => (/** @type {any} */ keyOrDescriptor) => {
  const registration = registrations[kind].get(keyOrDescriptor?.name ?? keyOrDescriptor);
  if (!registration) return;
  if (isFromPage(registration)) remove(registration);
  else logProblem("warn", `"${registration.key}" stays registered: ${HOW_TO_REMOVE[registration.source]}.`);
};

/**
 * Have the server call a tool or get a prompt: the one that has this name now.
 * @param {"call_tool" | "execute_tool_for_testing" | "get_prompt"} type
 * @param {any} name
 * @param {unknown} args
 * @param {{signal?: AbortSignal}} [options]
 */
export async function callByName(type, name, args, options) {
  const registration = registrations[type === "get_prompt" ? "prompt" : "tool"].get(name);
  const message = { type, name: typeof name === "string" ? name : null, json: toJson(args) };
  return request(message, { signal: options?.signal, registration });
}

const isTemplate = (/** @type {{uri: string}} */ resource) => resource.uri.includes("{");

export const listTools = () =>
  [...list("tool"), ...structuredClone(page.installation?.externalTools ?? [])].map((tool) => ({
    ...tool,
    inputSchema: { type: "object", properties: {}, ...tool.inputSchema },
  }));

/** Our polyfill keeps these after cleanup: MCP-B's core methods, and what the draft adds to Chromium 156. */
export const coreMethods = {
  /** @param {any} [context] */
  provideContext(context) {
    /** @type {[Kind, unknown[]][]} */
    const descriptorsByKind = [
      ["tool", context?.tools ?? []],
      ["resource", context?.resources],
      ["prompt", context?.prompts],
    ];
    replace(descriptorsByKind.filter(([, descriptors]) => descriptors));
  },
  clearContext: () => KINDS.forEach(clear),
  unregisterTool: unregisterMethod("tool"),
  /** @param {unknown} promise */
  waitForToolsUntil(promise) {
    const waitId = nextId();
    pendingWaits.add(waitId);
    notify({ type: "wait_started", waitId });
    Promise.allSettled([promise]).then(() => {
      pendingWaits.delete(waitId);
      notify({ type: "wait_ended", waitId });
    });
    page.installation?.wrapped?.waitForToolsUntil?.(promise);
  },
};

export const extensions = {
  ...coreMethods,
  ...clientRequests(null),
  __isBrowserMcpServer: true,
  listTools,
  /** @type {(params: any, options?: any) => Promise<unknown>} */
  callTool: (params, options) => callByName("call_tool", params?.name, params?.arguments, options),

  registerResource: registerMethod("resource"),
  unregisterResource: unregisterMethod("resource"),
  listResources: () => list("resource").filter((resource) => !isTemplate(resource)),
  listResourceTemplates: () =>
    list("resource")
      .filter(isTemplate)
      .map(({ uri, ...rest }) => ({ uriTemplate: uri, ...rest })),
  readResource: (/** @type {unknown} */ uri) => request({ type: "read_resource", uri: `${uri}` }),
  notifyResourceUpdated: (/** @type {unknown} */ uri) => notify({ type: "resource_updated", uri: `${uri}` }),

  registerPrompt: registerMethod("prompt"),
  unregisterPrompt: unregisterMethod("prompt"),
  listPrompts: () =>
    list("prompt").map(({ argsSchema, ...prompt }) => ({
      ...prompt,
      arguments: Object.entries(argsSchema?.properties ?? {}).map(([name, { description }]) => ({
        name,
        description,
        required: !!argsSchema.required?.includes(name),
      })),
    })),
  /** @type {(name: string, args?: object) => Promise<unknown>} */
  getPrompt: (name, args) => callByName("get_prompt", name, args),
};

/**
 * Create `navigator.modelContext`.
 * @param {any} standard `document.modelContext` or our polyfill. Another polyfill may lack methods.
 */
export const createNavigatorContext = (standard) =>
  Object.assign(new EventTarget(), extensions, {
    registerTool: registerMethod("tool"),
    getTools: (/** @type {any} */ options) =>
      standard.getTools ? standard.getTools(options) : getTools(options),
    /** @type {(tool: any, args: any, options?: any) => Promise<unknown>} */
    executeTool(tool, args, options) {
      if (typeof tool === "string") return callByName("call_tool", tool, args, options);
      return standard.executeTool
        ? standard.executeTool(tool, args, options)
        : (async () => executeTool(tool, args, options))();
    },
  });
