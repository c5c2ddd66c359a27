// The standard's `getTools` and `executeTool`, across the frames of a page.

import { checkOrigins, standardDescriptor } from "./descriptors.js";
import { invalidState } from "./errors.js";
import { allFrames, loadExecutor, thisFrame, toListedTool, toolsOf } from "./frames.js";
import { canShare, loadSharing } from "./permissions.js";

/** @param {{fromOrigins?: string[]} | null} [options] */
export async function getTools(options) {
  const fromOrigins = checkOrigins(options?.fromOrigins);
  const lists = allFrames().map(async (frame) =>
    (await toolsOf(frame)).map((tool) => toListedTool(standardDescriptor(tool), frame.window, origin)),
  );
  if (fromOrigins.length && canShare())
    lists.push(loadSharing().then((sharing) => sharing.getTools(fromOrigins)));
  const tools = (await Promise.all(lists)).flat();
  return tools.sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
}

/**
 * This throws what it can tell at once, so that an async caller's promise is already rejected.
 * @param {any} tool
 * @param {unknown} input
 * @param {{signal?: AbortSignal} | null} [options]
 */
export function executeTool(tool, input = {}, options = {}) {
  const owner = tool.source ?? tool.window;
  if ([tool.name, tool.description, tool.origin, owner?.closed].includes(undefined)) {
    throw TypeError("executeTool takes a tool from getTools().");
  }
  const name = `${tool.name}`;
  const ownerOrigin = URL.parse(tool.origin)?.origin ?? "null";
  if (ownerOrigin === "null" && location.protocol !== "file:") {
    throw new DOMException(`The tool "${name}" has an opaque origin.`, "NotSupportedError");
  }
  if (owner.closed) throw invalidState(`The frame of the tool "${name}" was removed.`);
  const signal = options?.signal;
  signal?.throwIfAborted();

  const frame = allFrames().find((frame) => frame.window === owner);
  const isSameOrigin = [origin, location.origin].includes(ownerOrigin);
  if (frame === thisFrame && isSameOrigin) return thisFrame.executeTool(name, input, signal);
  if (!frame && !isSameOrigin && canShare()) {
    return loadSharing().then((sharing) => sharing.executeTool(owner, ownerOrigin, name, input, signal));
  }
  return loadExecutor().then((executor) => {
    // A frame that has navigated meanwhile would never answer.
    const stillThere = isSameOrigin ? allFrames().find((each) => each === frame) : undefined;
    return executor.callFrame(stillThere, name, input, signal);
  });
}
