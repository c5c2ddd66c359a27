// Downloads the bundle's files. A download either ends or fails with its cause: it never hangs.

/** @typedef {[path: string, size: number]} Asset A file of the bundle, by its path from the bundle's root. */

export const ROOT = new URL("../../", import.meta.url);
/** Set on a second attempt, when the browser may remember the failures of the first. */
export const RETRY = new URL(import.meta.url).search;
const STALL_SECONDS = 20;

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
  const url = new URL(path, ROOT).href;
  const controller = new AbortController();
  const { promise: stalled, reject } = Promise.withResolvers();
  if (!activeDownloads.size) stallTimer = setInterval(tick, 1000);
  activeDownloads.add(reject);
  idleSeconds = 0;
  try {
    return await Promise.race([work(url, controller.signal), stalled]);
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

/**
 * Download one file while `decode` reads it.
 * @template T
 * @param {Asset} asset
 * @param {(response: Response) => Promise<T>} decode
 */
export function download([path, size], decode) {
  return loadFile(path, async (url, signal) => {
    const response = await fetch(url, { signal, cache: hasFailed ? "reload" : "default" });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const reader = /** @type {ReadableStream<Uint8Array>} */ (response.clone().body).getReader();
    const decoded = markHandled(decode(response));
    let received = 0;
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      received += chunk.value.length;
      idleSeconds = 0;
    }
    if (received === size) return decoded;
    const html = response.headers.get("content-type")?.includes("html");
    throw new Error(html ? "the server sent an HTML page" : `it has ${received} bytes, not ${size}`);
  });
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
