// Watches the wrapped context for tools that are not ours. Only those make a list worth starting Python for.

/** @import { Installation, WrappedContext } from "./types.js" */

import { nextTask, queueToolsChanged } from "./events.js";
import { notify, runtime } from "./python.js";
import { registrations } from "./registrations.js";

/**
 * @param {Installation} installation
 * @param {WrappedContext} wrapped
 */
export function watchExternalTools(installation, { getTools, listTools, addEventListener, testing }) {
  /** `listTools` has only this document's tools. In `getTools`, an unknown owner is not this document. */
  const isOurs = (/** @type {any} */ tool) =>
    registrations.tool.has(tool.name) && (!getTools || (tool.source ?? tool.window) === window);
  let isQueued = false;
  async function recount() {
    if (isQueued) return;
    isQueued = true;
    await nextTask();
    isQueued = false;
    if (runtime?.isConnected) return notify({ type: "external_tools_changed" });
    const tools = await (getTools?.() ?? testing?.listTools?.() ?? listTools?.() ?? []);
    const count = tools.length - tools.filter(isOurs).length;
    if (count !== installation.externalToolCount) queueToolsChanged();
    installation.externalToolCount = count;
  }
  // A context that refuses to list its tools has none that we could serve.
  const onChange = () => recount().catch(() => {});
  addEventListener?.("toolchange", onChange, { signal: installation.abortController.signal });
  testing?.registerToolsChangedCallback?.(onChange);
  onChange();
}
