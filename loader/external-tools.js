// Watches the wrapped context for tools that are not ours. Only those make a list worth starting Python for.

/** @import { Installation, WrappedContext } from "./types.js" */

import { nextTask, queueToolsChanged } from "./events.js";
import { notify, runtime } from "./python.js";
import { registrations } from "./registrations.js";

/** @param {any} tool */
const isExternal = (tool) => (tool.window ?? window) !== window || !registrations.tool.has(tool.name);

/**
 * @param {Installation} installation
 * @param {WrappedContext} wrapped
 */
export function watchExternalTools(installation, { context, testing }) {
  let isQueued = false;
  async function count() {
    if (isQueued) return;
    isQueued = true;
    await nextTask();
    isQueued = false;
    if (runtime?.isConnected) return notify({ type: "external_tools_changed" });
    const tools = await (context.getTools?.() ?? (testing ?? context).listTools?.() ?? []);
    const count = tools.filter(isExternal).length;
    if (count !== installation.externalToolCount) queueToolsChanged();
    installation.externalToolCount = count;
  }
  // A context that refuses to list its tools has none that we could serve.
  const onChange = () => count().catch(() => {});
  context.addEventListener?.("toolchange", onChange, { signal: installation.abortController.signal });
  testing?.registerToolsChangedCallback?.(onChange);
  onChange();
}
