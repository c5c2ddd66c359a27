// The page's side of `page.storage`: a store's Web Lock, and its records in IndexedDB. authoring/storage.py
// has the rules. This is on the page's thread so that the lock is released even if a worker is stuck.

import { messageOf } from "../errors.js";

const DATABASE = "pywebmcp-storage";
/** The version of the stored format, which docs/python-api.md describes. */
const FORMAT_VERSION = 1;
const RECORDS = "records";
/** @type {Record<string, string>} */
const CAUSES = {
  QuotaExceededError: "the site's storage quota is full",
  SecurityError: "the browser blocks this page's storage",
  InvalidStateError: "the browser has cleared or closed this page's storage",
  VersionError: "a newer version of this site has changed the stored format. Reload the page",
};

/** @typedef {[path: string, index: number, content: Uint8Array | null]} Chunk */
/** @typedef {{key: [string, string], database: Promise<IDBDatabase>, changes: Chunk[]}} Block */

/** @type {Map<string, Block>} */
const blocks = new Map();

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/**
 * Wait for the store's lock and open the database. Both are kept until `released` resolves.
 * @param {Block["key"]} key
 * @param {AbortSignal} signal
 * @param {Promise<unknown>} released
 */
async function lockAndOpen(key, signal, released) {
  if (!navigator.locks) throw Error("the page is not a secure context. Serve it over HTTPS");
  await new Promise((resolve, reject) => {
    const hold = () => {
      resolve(undefined);
      return released;
    };
    navigator.locks.request(`${DATABASE} ${JSON.stringify(key)}`, { signal }, hold).catch(reject);
  });
  const request = indexedDB.open(DATABASE, FORMAT_VERSION);
  request.onupgradeneeded = () => request.result.createObjectStore(RECORDS);
  const database = await resultOf(request);
  released.then(() => database.close());
  return database;
}

/**
 * Apply a block's changes in one transaction, unless the store is no longer what the block read.
 * @param {IDBDatabase} database
 * @param {Block} block
 * @param {{expected: string | null, revision: string | null}} revisions
 * @param {AbortSignal} signal
 */
function commit(database, { key, changes }, { expected, revision }, signal) {
  const transaction = database.transaction(RECORDS, "readwrite", { durability: "strict" });
  const records = transaction.objectStore(RECORDS);
  /** @type {(at: IDBValidKey, value: unknown) => unknown} */
  const write = (at, value) => (value === null ? records.delete(at) : records.put(value, at));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(null);
    transaction.onabort = () => reject(transaction.error);
    const found = records.get(key);
    found.onsuccess = () => {
      if (signal.aborted || (found.result ?? null) !== expected) {
        return reject(Error("the store was changed or cleared while the block ran"));
      }
      for (const [path, index, content] of changes) write([...key, path, index], content);
      write(key, revision);
    };
  });
}

/**
 * @param {any} request
 * @param {Block} block
 * @param {AbortSignal} signal
 */
async function runStep(request, block, signal) {
  const { key } = block;
  const database = await block.database;
  if (request.step === "commit") return commit(database, block, request, signal);
  const records = database.transaction(RECORDS).objectStore(RECORDS);
  if (request.step === "read") {
    // An array sorts after every path.
    const range = IDBKeyRange.bound([...key, ...request.after], [...key, []], true);
    const [keys, contents] = await Promise.all([
      resultOf(records.getAllKeys(range, request.count)),
      resultOf(records.getAll(range, request.count)),
    ]);
    return keys.map((each, index) => [.../** @type {unknown[]} */ (each).slice(2), contents[index]]);
  }
  if (request.step === "stage") block.changes.push(...request.changes);
  return resultOf(records.get(key));
}

/**
 * @param {any} request one step of a block. "hold" comes first, and lasts until its signal aborts.
 * @param {string | undefined} user
 * @param {AbortSignal} signal
 */
export async function useStorage(request, user, signal) {
  signal.throwIfAborted();
  if (request.step === "hold") {
    const released = new Promise((resolve) => signal.addEventListener("abort", resolve));
    /** @type {Block["key"]} */
    const key = [user ?? "", request.name];
    // A template gives an empty value for a variable that it does not know, and so the same for every user.
    const database =
      user?.trim() === ""
        ? Promise.reject(Error("data-webmcp-user is empty. Give it a value, or leave it out"))
        : lockAndOpen(key, signal, released);
    // The next step reports a failure.
    database.catch(() => {});
    blocks.set(request.block, { key, database, changes: [] });
    await released;
    return blocks.delete(request.block);
  }
  const block = /** @type {Block} */ (blocks.get(request.block));
  return runStep(request, block, signal).catch((error) => {
    const outcome = ["stage", "commit"].includes(request.step) ? "saved nothing" : "did not open";
    const cause = CAUSES[error?.name] ?? `IndexedDB failed (${messageOf(error)})`;
    throw Error(
      `page.storage("${block.key[1]}") ${outcome}, because ${error?.name === "Error" ? error.message : cause}.`,
    );
  });
}
