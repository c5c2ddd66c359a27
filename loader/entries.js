// The one write path, asleep and awake: keep the callbacks, pass tools to the context below, and tell Python.

/** @import { Entry, Kind, Page } from "./types.js" */

import { checkOrigins, describe } from "./descriptors.js";
import { nextTask, toolsChanged } from "./events.js";
import { run, UNANSWERED } from "./invoke.js";
import { request, sync, unsynced } from "./link.js";

const MAX_ENTRIES = 10_000;

/** @type {Page} */
export const page = {};

/** @type {Record<Kind, Map<string, Entry>>} */
export const held = { tool: new Map(), resource: new Map(), prompt: new Map() };

/** Told of each change to the tools, in a later task. @type {Set<() => void>} */
export const watchers = new Set();

/** @param {Entry} entry */
function changed(entry) {
  if (!unsynced.size) queueMicrotask(sync);
  // Two changes that Python has not seen undo each other.
  if (!unsynced.delete(entry)) unsynced.add(entry);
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
  const added = Promise.all([mirrored, changed(entry)]);
  added.catch((error) => console.warn(`pywebmcp: the tool "${entry.key}" was refused: ${error}`));
  return added;
}

/** @param {Entry} entry */
export function remove(entry) {
  if (held[entry.kind].get(entry.key) !== entry) return;
  held[entry.kind].delete(entry.key);
  entry.life?.abort();
  changed(entry);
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
  const entry = describe(kind, descriptor, held[kind]);
  const unregister = () => remove(entry);
  let added;
  if (!signal?.aborted) {
    entry.exposedTo = exposedTo && checkOrigins(exposedTo);
    // What is no signal throws here, before the entry is in place.
    signal?.throwIfAborted();
    added = add(entry);
    signal?.addEventListener("abort", unregister, { signal: entry.life?.signal });
  }
  const settled = Promise.resolve(added).then(() => signal?.throwIfAborted());
  // Pages that follow the guide drop this promise, and their own abort is no error to report.
  settled.catch(() => {});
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
    return descriptors.map((descriptor) => {
      const entry = describe(kind, descriptor, taken);
      taken.add(entry.key);
      return entry;
    });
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
export const list = (kind, from = held) => [...from[kind].values()].map((entry) => JSON.parse(entry.text));
