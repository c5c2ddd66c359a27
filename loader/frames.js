// Finds the polyfills of same-origin frames, and offers them this one's tools.

/** @import { Registration } from "./types.js" */

import { hasForms } from "./forms.js";
import { loadModule } from "./modules.js";
import { untilPageHide } from "./page-hide.js";
import { abortable, notify, python, runtime, toJson, untilServing } from "./python.js";
import { completeRegistrations } from "./readiness.js";
import { registrations } from "./registrations.js";
import { page } from "./state.js";

/** The annotations that the standard has. tests/cases/hints.json compares them with MCP's. */
const HINTS = ["consequentialHint", "debugging", "readOnlyHint", "untrustedContentHint"];

/** Register this document's forms and Python tools, which may start Python. It never rejects. */
export async function completeList() {
  const hasUnreadForms = python.state !== "serving" && page.polyfill && hasForms(document);
  await Promise.all([hasUnreadForms && untilServing(), completeRegistrations()]);
}

/** @returns {Promise<ReturnType<typeof import("./execution/index.js").default>>} */
export const loadExecutor = () => loadModule(EXECUTION_PATH);

/** What the polyfills of other frames use of this one. */
export const thisFrame = {
  window: globalThis,
  tools: registrations.tool,
  completeList,
  /**
   * @param {string} name
   * @param {unknown} input
   * @param {AbortSignal} [callerSignal]
   */
  executeTool(name, input, callerSignal) {
    const signal = untilPageHide(callerSignal);
    const call = {
      name,
      inputType: typeof input,
      json: toJson(input),
      registration: registrations.tool.get(name),
      signal,
      isFromFile: runtime?.isCalledByFile(),
    };
    return abortable(signal, ({ resolve, reject }) =>
      loadExecutor()
        .then((executor) => executor.execute(call))
        .then(resolve, reject),
    );
  },
  /** @param {object} changedFrame */
  onToolChange(changedFrame) {
    page.polyfill?.dispatchEvent(new Event("toolchange"));
    if (changedFrame !== thisFrame) notify({ type: "external_tools_changed" });
  },
};

/** @typedef {typeof thisFrame} Frame */

/**
 * The frames with our polyfill, in a window and under it.
 * @param {any} root
 * @returns {Frame[]}
 */
function framesIn(root) {
  const descendants = Array.from({ length: root.length }, (_, index) => framesIn(root[index])).flat();
  try {
    const frame = root.__pywebmcp?.frame();
    return frame ? [frame, ...descendants] : descendants;
  } catch {
    // Reading a window of another origin throws.
    return descendants;
  }
}

export const descendantFrames = () => framesIn(window).filter((frame) => frame !== thisFrame);

/** A frame in a shadow root is not in its parent's `frames`, so this one is also searched by itself. */
export const allFrames = () => [...new Set([...framesIn(top), ...framesIn(window), thisFrame])];

/**
 * A frame's registrations of tools, once they are complete.
 * @param {Frame} frame
 */
export async function toolsOf(frame) {
  const listening = new AbortController();
  const isListed = await new Promise((resolve) => {
    // The promises of a frame that has gone never settle.
    frame.window.addEventListener("pagehide", () => resolve(false), { signal: listening.signal });
    frame.completeList().then(() => resolve(true));
  });
  listening.abort();
  return isListed ? [...frame.tools.values()] : [];
}

/**
 * A tool as `getTools` lists it.
 * @param {any} descriptor
 * @param {object} owner its window
 * @param {string} ownerOrigin
 */
export function toListedTool(descriptor, owner, ownerOrigin) {
  const { name, title = "", description, inputSchema, outputSchema, annotations } = descriptor;
  const tool = {
    ...(annotations && {
      annotations: Object.fromEntries(HINTS.map((hint) => [hint, !!annotations[hint]])),
    }),
    description,
    ...(inputSchema && { inputSchema }),
    name,
    origin: ownerOrigin,
    ...(outputSchema && { outputSchema }),
    title: `${title}`,
    window: owner,
  };
  // The draft's name for `window`. Pages take `window` out and serialise the rest, so this is not enumerable.
  return Object.defineProperty(tool, "source", { value: owner });
}
