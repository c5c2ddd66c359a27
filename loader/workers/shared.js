// Finds the shared worker of a user, a bundle and a set of tools files. A page cannot terminate one, so to
// replace it the pages agree, through `localStorage`, on the next name.

/** @import { LoaderApi } from "../types.js" */
/** @import { WorkerConnection, WorkerHandle } from "./connection.js" */

import { contentHash, fetchContent } from "../records/hash.js";
import { fileName, packageIndexUrl, toolsFileUrls } from "../tool-host/tools-files.js";

/** Its random value is part of every worker's name, so clearing the site's storage abandons them all. */
const STORAGE_ID_KEY = "pywebmcp storage";
const CHECK_INTERVAL_MS = 1000;

/** This page cannot use a shared worker. The message says why. */
export class NotShared extends Error {}

/**
 * Return the tools files in base64, and the text that pages must have in common to share a worker.
 * @param {LoaderApi} loader
 * @param {URL} script
 */
export async function identify(loader, script) {
  const { user } = loader.attributes;
  // A template gives an empty value for a variable that it does not know, and so the same for every user.
  if (!user?.trim()) {
    throw new NotShared(
      "the tag does not say who is signed in. Add data-webmcp-user with a value that differs for each user, " +
        "or with any constant if the site has no sign-in",
    );
  }
  if (!globalThis.SharedWorker) throw new NotShared("this browser has no SharedWorker");
  if (!navigator.locks) throw new NotShared("the page is not a secure context");
  if (script.origin !== origin) throw new NotShared("the bundle is on another origin");
  const records = await loader.loadRecords();
  const files = await Promise.all(
    toolsFileUrls(loader).map(async (url, index) => {
      const content = records?.contents[index] ?? (await fetchContent(url));
      if (!content) throw new NotShared(`${fileName(url)} did not load`);
      return { url, content };
    }),
  );
  const versions = files.map(({ url, content }) => [url, contentHash(content)]);
  return {
    identity: JSON.stringify([user, script, loader.site.packages, packageIndexUrl(loader), versions]),
    contents: Object.fromEntries(files.map(({ url, content }) => [url, toBase64(content)])),
  };
}

/** @param {Uint8Array} bytes */
const toBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

/** @param {string} identity */
function currentWorker(identity) {
  try {
    if (!localStorage.getItem(STORAGE_ID_KEY)) localStorage.setItem(STORAGE_ID_KEY, crypto.randomUUID());
  } catch {
    throw new NotShared("the page may not use storage, or it is full");
  }
  const storageId = localStorage.getItem(STORAGE_ID_KEY);
  const key = `pywebmcp ${contentHash(new TextEncoder().encode(storageId + identity))}`;
  const generation = Number(localStorage.getItem(key));
  function whyWithdrawn() {
    if (localStorage.getItem(STORAGE_ID_KEY) !== storageId) return "the site's storage was cleared";
    return Number(localStorage.getItem(key)) > generation ? "another tab replaced it" : undefined;
  }
  function withdraw() {
    try {
      if (!whyWithdrawn()) localStorage.setItem(key, `${generation + 1}`);
    } catch {
      // Storage is full.
      localStorage.removeItem(STORAGE_ID_KEY);
    }
  }
  return { name: `${key} ${generation}`, whyWithdrawn, withdraw };
}

/**
 * @param {string | URL} script
 * @param {string} identity
 * @param {(handle: WorkerHandle, pageLock: string) => WorkerConnection} connect
 */
export async function connectShared(script, identity, connect) {
  const { name, whyWithdrawn, withdraw } = currentWorker(identity);
  // The browser releases this lock even if the page dies. The worker waits for it during each of our calls.
  const pageLock = `${name} page ${crypto.randomUUID()}`;
  /** @type {(value?: unknown) => void} */
  const releaseLock = await new Promise((resolve, reject) => {
    navigator.locks.request(pageLock, () => new Promise(resolve)).catch(reject);
  });
  const options = { type: "module", name, extendedLifetime: true };
  const worker = new SharedWorker(script, /** @type {WorkerOptions} */ (options));
  const connection = connect(
    {
      endpoint: worker.port,
      onError: (listener) => worker.addEventListener("error", listener),
      whyWithdrawn,
      discard(cause) {
        withdraw();
        worker.port.postMessage({ type: "close", cause });
      },
      leave() {
        worker.port.postMessage({ type: "disconnect" });
        releaseLock();
      },
    },
    pageLock,
  );
  const { signal } = connection;

  /** A worker that has been given a page's lock, and still holds it, may be stuck in that page's call. */
  async function check() {
    const { held = [] } = await navigator.locks.query();
    const locks = held.filter((lock) => lock.mode === "shared" && lock.name?.startsWith(`${name} page`));
    if (!connection.hasEnded() && locks.length)
      connection.checkAfterPagesLeft(locks.map((lock) => lock.name));
  }
  const timer = setInterval(check, CHECK_INTERVAL_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  addEventListener("storage", () => connection.hasEnded(), { signal });
  addEventListener(
    "pagehide",
    () => connection.leave({ cause: "The page navigated away.", restarts: false }),
    { signal },
  );

  // From its first message until it ends, the worker holds the lock that has its name.
  const onEnded = () => connection.onWorkerFailed("the browser ended its worker");
  const watchWorker = () => navigator.locks.request(name, { signal }, onEnded).catch(() => {});
  worker.port.addEventListener("message", watchWorker, { once: true });
  return connection.ready;
}
