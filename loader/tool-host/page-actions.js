// Does on the page's thread what Python asks of `pywebmcp.page`.

/** @import { Answer, UsePage } from "../protocol.js" */
/** @import { LoaderApi, WithoutId } from "../types.js" */

import { messageOf } from "../errors.js";
import { failure } from "../runtime/answers.js";
import { pack, unpack } from "./page-values.js";
import { useStorage } from "./storage.js";

/** @typedef {(callback: () => unknown) => unknown} RunCall surrounds the call of an exposed function */

/**
 * @param {UsePage} message
 * @param {LoaderApi} loader
 * @param {AbortSignal} signal
 * @param {RunCall} [runCall]
 * @returns {Promise<WithoutId<Answer>>}
 */
export async function answerPageAction(
  { action, json },
  { exposed, attributes },
  signal,
  runCall = (callback) => callback(),
) {
  await undefined; // Leave Python's stack.
  try {
    const details = unpack(json);
    switch (action) {
      case "call":
        return await callExposed(details, exposed, runCall);
      case "fetch":
        return result(await fetchWhole(details, signal), "The response");
      case "cookie":
        return result(document.cookie, "The cookie");
      case "storage":
        return result(await useStorage(details, attributes.user, signal), "The store");
    }
  } catch (error) {
    return failure("ExecutionError", messageOf(error));
  }
}

/**
 * @param {unknown} value
 * @param {string} subject
 * @returns {WithoutId<Answer>}
 */
function result(value, subject) {
  try {
    return { type: "result", json: pack(value, subject) };
  } catch (error) {
    return failure("AuthorError", messageOf(error));
  }
}

/**
 * @param {{name: string, args: unknown[]}} details
 * @param {LoaderApi["exposed"]} exposed
 * @param {RunCall} runCall
 */
async function callExposed({ name, args }, exposed, runCall) {
  if (!exposed.has(name)) {
    const names = [...exposed.keys()].join(", ") || "nothing";
    const message = `The page exposes no function "${name}". It exposes: ${names}. Add it with WebMCP.expose.`;
    return failure("NotFound", message);
  }
  const callback = exposed.get(name);
  if (typeof callback !== "function") {
    return failure("AuthorError", `WebMCP.expose("${name}", …) needs a function, not ${typeof callback}.`);
  }
  return result(await runCall(() => callback(...args)), `The result of "${name}"`);
}

/**
 * @param {RequestInit & {url: string, failure: string}} request `Request` in authoring/http.py
 * @param {AbortSignal} signal
 */
async function fetchWhole({ url, method, headers, body, redirect, failure: explanation }, signal) {
  try {
    const response = await fetch(url, { method, headers, body, redirect, cache: "no-store", signal });
    const content = await response.arrayBuffer();
    return {
      status: response.status,
      url: response.url,
      headers: Object.fromEntries(response.headers),
      content,
    };
  } catch (error) {
    throw Error(`${explanation}: ${messageOf(error)}`);
  }
}
