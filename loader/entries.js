// The one write path, asleep and awake: keep the callbacks, pass tools to the context below, and tell Python by id.

/** @import { Entry, Kind, Page } from "./types.js" */

import { checkOrigins, describe } from "./descriptors.js";
import { nextTask, toolsChanged } from "./events.js";
import { run, UNANSWERED } from "./invoke.js";
import { link, request } from "./link.js";

const MAX_ENTRIES = 10_000;

/** @type {Page} */
export const page = { foreign: [], unseen: 0 };

/** @type {Record<Kind, Map<string, Entry>>} */
export const held = { tool: new Map(), resource: new Map(), prompt: new Map() };

/** @type {Map<number, Entry>} */
export const byId = new Map();

/** Told of each change to the tools, in a later task. @type {Set<() => void>} */
export const watchers = new Set();

/** The writes that Python has not seen: an entry's record, or 0 for its removal. @type {Map<number, unknown>} */
const unsynced = new Map();

link.sync = () => {
  if (!link.receive || !unsynced.size) return;
  const text = JSON.stringify([...unsynced]);
  unsynced.clear();
  link.receive("sync", 0, text);
};

/**
 * @param {Entry} entry
 * @param {unknown} record
 */
function changed(entry, record) {
  if (!unsynced.size) queueMicrotask(link.sync);
  if (!unsynced.delete(entry.id)) unsynced.set(entry.id, record);
  if (entry.kind !== "tool") return;
  toolsChanged();
  return nextTask().then(() => {
    for (const watcher of watchers) watcher();
  });
}

/**
 * Register a tool with the context below. Its callers enter `run` directly, so they never wait for Python.
 * @param {Entry} entry
 * @param {AbortSignal} signal
 */
function mirror(entry, signal) {
  const { below, register } = page;
  if (!register || entry.kind !== "tool") return;
  /**
   * @param {unknown} args
   * @param {{signal?: AbortSignal}} [options]
   */
  async function execute(args, options) {
    const result = await run(entry, "execute", entry.key, args, options?.signal, 0);
    return result === UNANSWERED ? request("run", args, options?.signal, entry) : result;
  }
  const handle = register.call(
    below,
    { ...JSON.parse(entry.text), execute },
    { signal, exposedTo: entry.exposedTo },
  );
  // Older contexts know nothing of signals. The standard one may carry our own unregisterTool.
  if (!below.getTools)
    signal.onabort = () => (handle?.unregister ? handle.unregister() : below.unregisterTool?.(entry.key));
  return Promise.resolve(handle).catch((error) => {
    // Without the browser's permission a tool still serves over MCP.
    if (signal.aborted || /NotAllowed|Security|NotSupported/.test(error?.name)) return;
    remove(entry);
    throw error;
  });
}

/**
 * Put an entry in place at once. The promise settles when the context below has it too.
 * @param {Entry} entry
 */
export function add(entry) {
  if (held[entry.kind].size >= MAX_ENTRIES)
    throw RangeError(`"${entry.key}" passes the limit of ${MAX_ENTRIES} ${entry.kind}s.`);
  entry.life = new AbortController();
  const mirrored = mirror(entry, entry.life.signal);
  held[entry.kind].set(entry.key, entry);
  byId.set(entry.id, entry);
  return Promise.all([mirrored, changed(entry, entry.record)]);
}

/** @param {Entry | undefined} entry */
export function remove(entry) {
  if (!entry || !byId.delete(entry.id)) return;
  held[entry.kind].delete(entry.key);
  entry.life?.abort();
  changed(entry, 0);
}

/**
 * Remove what the page's JavaScript registered. Python's declarations and forms are not its to clear.
 * @param {Kind} kind
 */
export function clear(kind) {
  const entries = [...held[kind].values()].filter((entry) => entry.callbacks);
  entries.forEach(remove);
  return entries;
}

/**
 * Register for the page. A bad descriptor throws; what can only be known later rejects.
 * @param {Kind} kind
 * @param {unknown} descriptor
 * @param {{signal?: AbortSignal, exposedTo?: string[]} | null} [options]
 */
export function register(kind, descriptor, options) {
  const { signal, exposedTo } = options ?? {};
  const entry = describe(kind, descriptor, (key) => held[kind].has(key));
  const unregister = () => remove(entry);
  let added;
  if (!signal?.aborted) {
    entry.exposedTo = exposedTo && checkOrigins(exposedTo);
    added = add(entry);
    signal?.addEventListener("abort", unregister, { signal: entry.life?.signal });
  }
  const settled = Promise.resolve(added).then(() => signal?.throwIfAborted());
  // Pages that follow the guide drop this promise, and their own abort is no error to report.
  settled.catch((error) => signal?.aborted || console.error(`pywebmcp: "${entry.key}" was refused.`, error));
  return Object.assign(settled, { unregister });
}

/**
 * Replace the page's registrations, all or none.
 * @param {[Kind, unknown[]][]} lists
 */
export function replace(lists) {
  const entries = lists.flatMap(([kind, descriptors]) => {
    const taken = new Set(
      [...held[kind].values()].filter((entry) => !entry.callbacks).map((entry) => entry.key),
    );
    return descriptors.map((descriptor) =>
      describe(kind, descriptor, (key) => taken.has(key) || !taken.add(key)),
    );
  });
  const before = lists.flatMap(([kind]) => clear(kind));
  try {
    entries.forEach(add);
  } catch (error) {
    entries.forEach(remove);
    before.forEach(add);
    throw error;
  }
}

/**
 * Fresh copies of the descriptors of one kind, without their callbacks.
 * @param {Kind} kind
 * @returns {any[]}
 */
export const list = (kind) => [...held[kind].values()].map((entry) => JSON.parse(entry.text));
