// Fires `toolactivated` and `toolcancel`.

/** @import { ToolEvent } from "../protocol.js" */
/** @import { LoaderApi } from "../types.js" */

/**
 * Fire on the context, as the standard does, and on the window, where earlier Chromium did.
 * @param {LoaderApi} loader
 * @param {ToolEvent} message
 */
export function fireToolEvent({ page, eventInterfaces }, { event, toolName }) {
  const { ToolActivatedEvent, ToolCancelEvent } = eventInterfaces;
  const Interface = event === "toolactivated" ? ToolActivatedEvent : ToolCancelEvent;
  for (const target of [page.polyfill, window]) target?.dispatchEvent(new Interface(event, { toolName }));
}
