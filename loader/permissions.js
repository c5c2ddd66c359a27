// Loads sharing/ for a page that shares tools across origins, and answers for the iframes of one that does not.

/** @import { Sharing } from "./sharing/index.js" */
/** @import { FramePolicy } from "./sharing/messages.js" */

import { loadModule } from "./modules.js";
import { page } from "./state.js";

/** Over another context, sharing is that context's job. */
export const canShare = () => !!page.polyfill && isSecureContext;

/** @returns {Promise<Sharing>} */
export const loadSharing = () => loadModule(SHARING_PATH);

/**
 * The iframes that could be permitted to use tools: those that mention them in `allow`, and same-origin ones.
 * @returns {FramePolicy[]}
 */
const framePolicies = () =>
  [...document.querySelectorAll("iframe")]
    .map(({ allow, src, contentWindow, contentDocument }) => ({
      index: Array.prototype.indexOf.call(window, contentWindow),
      directive: /(?:^|;)\s*tools((?:\s[^;]*)?)(?:;|$)/.exec(allow)?.[1].trim(),
      srcOrigin: URL.parse(src)?.origin,
      isSameOrigin: !!contentDocument,
    }))
    .filter(({ directive, isSameOrigin }) =>
      directive === undefined ? isSameOrigin : directive !== "'none'",
    );

/**
 * The iframe of this page that contains a frame, if one does.
 * @param {Window} frame
 * @returns {Window | undefined}
 */
function childAround(frame) {
  if (frame === top) return undefined;
  return frame.parent === window ? frame : childAround(frame.parent);
}

/** @param {MessageEvent} event */
export function onSharingMessage({ data, source, origin: sender }) {
  const frame = /** @type {Window} */ (source);
  if (!data?.pywebmcp || frame?.top !== top || sender === "null") return;
  const frames = framePolicies();
  const child = childAround(frame);
  // An iframe without the permission, such as an advertisement, learns nothing.
  const mayAsk = child
    ? frames.some(({ index }) => window[index] === child)
    : frames.length || frame === window;
  if (!mayAsk) return;
  if (data.pywebmcp === "get_policy") frame.postMessage({ pywebmcp: "policy", id: data.id, frames }, sender);
  // `allow="tools"` is this page's consent to hear of an iframe's changes, and that takes no download.
  if (data.pywebmcp === "toolchange" && frame === child)
    page.polyfill?.dispatchEvent(new Event("toolchange"));
}
