// Says in one line what Python is doing. It is green only if nothing is known to be wrong.

/** @import { LoaderApi } from "../types.js" */
/** @import { Connection } from "./connection.js" */

import { plural } from "./text.js";

/** @typedef {{text: string, tone: "idle" | "busy" | "good" | "warning" | "bad"}} State */

/**
 * @param {LoaderApi} loader
 * @param {Connection} connection
 * @param {number} problemCount
 * @param {boolean} needsAnswer whether the user has yet to answer a request of the server
 * @returns {State}
 */
export function describeState({ page, python }, connection, problemCount, needsAnswer) {
  const { isReady, fileFailures, isToolHostStarting } = connection;
  if (needsAnswer) return { text: "Waiting for your answer", tone: "warning" };
  if (!page.installation) return { text: "Waiting for initializeWebModelContext()", tone: "idle" };
  if (python.state === "failed") return { text: "Python could not start", tone: "bad" };
  if (python.state === "asleep") return { text: "Python has stopped", tone: "bad" };
  if (python.usesPagePyodide && !python.pageInterpreter)
    return { text: "Waiting for pywebmcp.install()", tone: "busy" };
  if (python.state === "starting") return { text: "Python is starting", tone: "busy" };
  if (isToolHostStarting) return { text: "Python is loading the tools files", tone: "busy" };
  if (!isReady) return { text: "Connecting to Python", tone: "busy" };
  if (fileFailures.some(({ kind }) => kind !== "refused"))
    return { text: "A tools file failed", tone: "bad" };
  if (page.installation.hasInvalidOptions) return { text: "The options have an error", tone: "bad" };
  if (problemCount)
    return { text: `Python is serving, with ${plural(problemCount, "problem")}`, tone: "warning" };
  return { text: "Python is serving", tone: "good" };
}

/**
 * Say which other clients can reach the page. The inspector's own session needs no transport.
 * @param {LoaderApi} loader
 */
export function describeTransports({ page: { installation } }) {
  if (!installation) return "";
  if (!installation.serves) return "Another runtime serves this page, so only Python tools are shown";
  if (installation.hasInvalidOptions) return "No client can connect";
  const { createTransport, tabChannel, iframeChannel } = installation.options;
  const names = [createTransport && "custom", tabChannel && "tab", iframeChannel && "iframe"].filter(Boolean);
  return names.length ? `Transport: ${names.join(", ")}` : "No transport is on";
}
