// Downloads the bundle's files. A download either ends or fails with its cause: it never hangs.

import { addressOf } from "../addresses.js";

/** @import { Site } from "../types.js" */
/** @typedef {[path: string, size: number]} Asset A file of the bundle, by its path from the bundle's root. */

/** Set on a second attempt, when the browser may remember the failures of the first. */
const RETRY = import.meta.url.match(/[?#](retry[=\d]*)$/)?.[1];
const STALL_SECONDS = 20;
const MISSING_HINT = " (was the file renamed or moved?)";

/** After a failure the HTTP cache is bypassed, since it may hold the bad answer. */
let hasFailed = Boolean(RETRY);

/**
 * Fails each download that is under way. Bytes on any of them show that the network works, since they share it.
 * @type {Set<(error: Error) => void>}
 */
const activeDownloads = new Set();
let idleSeconds = 0;
/** @type {ReturnType<typeof setInterval> | undefined} */
let stallTimer;

/** @type {Site} */
let site;

/** @param {Site} given */
export function downloadFrom(given) {
  site = given;
}

// Counting ticks, unlike one long timer, does not mistake a blocked or sleeping page for a stalled download.
function tick() {
  if (++idleSeconds < STALL_SECONDS) return;
  for (const fail of activeDownloads) fail(new Error(`nothing arrived for ${STALL_SECONDS} seconds`));
}

/**
 * Load one file, or fail with its URL and the cause.
 * @template T
 * @param {string} path
 * @param {(url: string, signal: AbortSignal) => Promise<T>} work
 * @returns {Promise<T>}
 */
export async function loadFile(path, work) {
  const url = addressOf(site, path);
  const controller = new AbortController();
  /** @type {(error: Error) => void} */
  let reject = () => {};
  /** @type {Promise<never>} */
  const stalled = new Promise((_, rejectStalled) => {
    reject = rejectStalled;
  });
  if (!activeDownloads.size) stallTimer = setInterval(tick, 1000);
  activeDownloads.add(reject);
  idleSeconds = 0;
  try {
    const loaded = work(url, controller.signal).catch(async (error) => {
      if (path.endsWith(".js")) await checkScript(addressOf(site, path, RETRY), controller.signal);
      throw error;
    });
    return await Promise.race([loaded, stalled]);
  } catch (cause) {
    controller.abort();
    hasFailed = true;
    // The browser throws a bare TypeError for all of these causes.
    const hint =
      cause instanceof TypeError ? " (check the file, CORS, and the CSP's script-src and connect-src)" : "";
    throw new Error(`Could not load ${url}: ${/** @type {Error} */ (cause).message}${hint}`, { cause });
  } finally {
    activeDownloads.delete(reject);
    if (!activeDownloads.size) clearInterval(stallTimer);
  }
}

/** @param {string} path */
export const importScript = (path) => loadFile(path, () => import(addressOf(site, path, RETRY)));

/**
 * @param {string} url
 * @param {AbortSignal} signal
 */
export async function fetchFile(url, signal) {
  const response = await fetch(url, { signal, cache: hasFailed ? "reload" : "default" });
  if (response.ok) return response;
  // Some hosts answer 403 for a file that they do not have.
  const isMissing = [403, 404].includes(response.status);
  throw new Error(`the server answered ${response.status}${isMissing ? MISSING_HINT : ""}`);
}

/**
 * Check a file's size while `decode` reads it.
 * @template T
 * @param {Response} response
 * @param {number} size
 * @param {(response: Response) => Promise<T>} decode
 */
export async function readFile(response, size, decode) {
  const reader = /** @type {ReadableStream<Uint8Array>} */ (response.clone().body).getReader();
  const decoded = markHandled(decode(response));
  let received = 0;
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    received += chunk.value.length;
    idleSeconds = 0;
  }
  // A host may pack an archive in another way, and both gzip and WebAssembly notice a file that is cut short.
  if (received === size || (await decoded.then(Boolean, () => false))) return decoded;
  rejectHtml(response);
  throw new Error(`it has ${received} bytes, not ${size}`);
}

/**
 * @template T
 * @param {Asset} asset
 * @param {(response: Response) => Promise<T>} decode
 */
export const download = ([path, size], decode) =>
  loadFile(path, async (url, signal) => readFile(await fetchFile(url, signal), size, decode));

/** @param {Response} response */
function rejectHtml({ headers }) {
  if (headers.get("content-type")?.includes("html")) {
    throw new Error(`the server sent an HTML page${MISSING_HINT}`);
  }
}

/**
 * Throw if the host's answer shows why a script failed. A failed import does not say.
 * @param {string} url
 * @param {AbortSignal} signal
 */
async function checkScript(url, signal) {
  const response = await fetchFile(url, signal);
  rejectHtml(response);
  const type = response.headers.get("content-type") ?? "missing";
  if (!/(java|ecma)script/i.test(type)) throw new Error(`its media type is ${type}, not text/javascript`);
}

/**
 * Keep a promise that is awaited later, or never, from being reported as unhandled.
 * @template T
 * @param {Promise<T>} promise
 */
export function markHandled(promise) {
  promise.catch(() => {});
  return promise;
}
