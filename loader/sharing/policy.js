// Works out which frames may use tools, as the `tools` permissions policy would. A script cannot read that
// policy, so each embedding page's loader reports its iframes' `allow` attributes.

/** @import { FramePolicy } from "./messages.js" */

import { request } from "./post.js";

/**
 * @param {Window} embedder
 * @returns {Promise<{origin: string, frames: FramePolicy[]} | undefined>}
 */
async function policyOf(embedder) {
  const reply = await request(embedder, "*", "get_policy", "policy");
  return Array.isArray(reply?.data.frames) ? { origin: reply.origin, frames: reply.data.frames } : undefined;
}

/**
 * Whether an iframe may use tools while it shows a document of some origin.
 * @param {FramePolicy} iframe
 * @param {string} embedderOrigin
 * @param {string} frameOrigin
 */
export function permits({ directive, srcOrigin }, embedderOrigin, frameOrigin) {
  if (typeof directive !== "string") return frameOrigin === embedderOrigin;
  /** An iframe without an address of its own, such as one with `srcdoc`, has its embedder's origin. */
  const src = srcOrigin && srcOrigin !== "null" ? srcOrigin : embedderOrigin;
  /** @type {Map<string, string>} */
  const keywords = new Map([
    ["*", frameOrigin],
    ["'self'", embedderOrigin],
    ["'src'", src],
  ]);
  const allowlist = (directive || "'src'").split(/\s+/);
  return allowlist.some(
    (item) => (keywords.get(item.toLowerCase()) ?? URL.parse(item)?.origin) === frameOrigin,
  );
}

/**
 * Whether every ancestor of a frame has our script, and passes the permission down.
 * @param {Window} frame
 * @param {string} frameOrigin
 * @returns {Promise<boolean>}
 */
async function isPermitted(frame, frameOrigin) {
  if (frame === top) return true;
  const embedder = frame.parent;
  const policy = embedder && embedder !== frame && (await policyOf(embedder));
  if (!policy) return false;
  const iframe = policy.frames.find(({ index }) => embedder[index] === frame);
  return !!iframe && permits(iframe, policy.origin, frameOrigin) && isPermitted(embedder, policy.origin);
}

/**
 * Whether both this frame and another may use tools.
 * @param {Window} frame
 * @param {string} frameOrigin
 */
export const mayShareWith = async (frame, frameOrigin) =>
  frame.top === top && (await isPermitted(window, origin)) && isPermitted(frame, frameOrigin);

/**
 * Visit each frame that may use tools as one of some origins. It may show another origin now: post with a target.
 * @param {string[]} origins
 * @param {(frame: Window, frameOrigin: string) => unknown} visit
 */
export async function forEachPermittedFrame(origins, visit) {
  /**
   * @param {Window} embedder
   * @param {(frameOrigin: string) => boolean} isPermittedAs
   */
  async function visitFramesOf(embedder, isPermittedAs) {
    const policy = embedder.length > 0 && (await policyOf(embedder));
    if (!policy || !isPermittedAs(policy.origin)) return;
    const visits =
      embedder === top && origins.includes(policy.origin) ? [visit(embedder, policy.origin)] : [];
    for (const iframe of policy.frames) {
      const frame = embedder[iframe.index];
      if (!frame) continue;
      const permitsOrigin = (/** @type {string} */ frameOrigin) =>
        permits(iframe, policy.origin, frameOrigin);
      const candidates = frame === window ? [] : origins.filter(permitsOrigin);
      visits.push(...candidates.map((each) => visit(frame, each)), visitFramesOf(frame, permitsOrigin));
    }
    await Promise.all(visits);
  }
  if (origins.length && top && (await isPermitted(window, origin))) await visitFramesOf(top, () => true);
}
