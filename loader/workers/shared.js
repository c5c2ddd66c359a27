// Finds the shared worker of a bundle and a set of tools files. A page cannot terminate one, so to replace it
// the pages agree, through `localStorage`, on the next name.

/** @import { WorkerConnection, WorkerHandle } from "./connection.js" */

import { logProblem } from "../problems.js";
import { contentHash, fetchHash } from "../records/hash.js";

/**
 * Why this page cannot use a shared worker, if it cannot.
 * @param {URL} script
 */
export function whyNotShared(script) {
  if (!globalThis.SharedWorker) return "this browser has no SharedWorker";
  if (script.origin !== origin) return "the bundle is on another origin";
  try {
    localStorage.getItem("");
  } catch {
    return "the page may not use storage";
  }
  return undefined;
}

/**
 * The key under which pages with this bundle and these files meet.
 * @param {URL} script
 * @param {string[]} urls
 * @param {(string | undefined)[]} [knownHashes]
 */
export async function sharedKey(script, urls, knownHashes) {
  const hashes = knownHashes ?? (await Promise.all(urls.map(fetchHash)));
  const files = urls.map((url, index) => [url.split(/[?#]/)[0], hashes[index]]);
  return `pywebmcp ${contentHash(new TextEncoder().encode(JSON.stringify([script, files])))}`;
}

/** @param {string} key */
const currentGeneration = (key) => Number(localStorage.getItem(key));

/**
 * Storage may be full. This page then still moves on, and others do once they find the worker stuck.
 * @param {string} key
 * @param {number} value
 */
function store(key, value) {
  try {
    localStorage.setItem(key, `${value}`);
  } catch (error) {
    logProblem("warn", `could not tell the other tabs about the shared worker: ${error}`);
  }
}

let lowestUsable = 0;

/**
 * @param {URL} script
 * @param {string} key
 * @param {(handle: WorkerHandle) => WorkerConnection} connect
 */
export function connectShared(script, key, connect) {
  const generation = Math.max(currentGeneration(key), lowestUsable);
  const options = { type: "module", name: `${key} ${generation}`, extendedLifetime: true };
  const worker = new SharedWorker(script, /** @type {WorkerOptions} */ (options));
  const connection = connect({
    endpoint: worker.port,
    onError: (listener) => worker.addEventListener("error", listener),
    discard() {
      lowestUsable = generation + 1;
      store(key, Math.max(currentGeneration(key), lowestUsable));
    },
  });

  // A page that leaves during a call cannot wait to see whether it stops, so it asks the others to check.
  const suspectKey = `${key} suspect`;
  // A site may clear its storage, as at a sign-out. The next page would then join an abandoned worker.
  function restoreGeneration() {
    if (currentGeneration(key) < generation) store(key, generation);
  }
  function followOtherPages() {
    restoreGeneration();
    if (currentGeneration(key) > generation) {
      connection.leave({ cause: "another tab replaced it", restarts: true });
    } else if (localStorage.getItem(suspectKey) === `${generation}`) {
      connection.checkAfterOtherPageLeft(() => localStorage.removeItem(suspectKey));
    }
  }
  function onPageHide() {
    restoreGeneration();
    if (connection.mayBeBusy) store(suspectKey, generation);
    connection.leave({ cause: "The page navigated away.", restarts: false });
  }
  addEventListener("storage", followOtherPages, { signal: connection.signal });
  addEventListener("pagehide", onPageHide, { signal: connection.signal });
  followOtherPages();
  return connection;
}
