// The one store of tools, resources and prompts, whether their callbacks are JavaScript or Python.

/** @import { Kind } from "./protocol.js" */
/** @import { Registration } from "./types.js" */
/** @import { RegisterOptions, Registration as Handle } from "./webmcp.js" */

import { checkOrigins, createRegistration } from "./descriptors.js";
import { nextTask, queueToolsChanged } from "./events.js";
import { mirrorTool } from "./mirror.js";
import { canShare, loadSharing } from "./permissions.js";
import { logProblem, rememberingErrors } from "./problems.js";

const MAX_PER_KIND = 10_000;

/** @type {Kind[]} */
export const KINDS = ["tool", "resource", "prompt"];

/** By name or URI. @type {Record<Kind, Map<string, Registration>>} */
export const registrations = { tool: new Map(), resource: new Map(), prompt: new Map() };

/** Called at once for every change. @type {Set<(change: "added" | "removed", registration: Registration) => void>} */
export const changeListeners = new Set();

/** Called in a later task for each change to the tools, to fire `toolchange`. @type {Set<() => void>} */
export const toolChangeListeners = new Set();

/**
 * Resolves once `toolchange` has fired.
 * @param {"added" | "removed"} change
 * @param {Registration} registration
 */
async function announce(change, registration) {
  for (const listener of changeListeners) listener(change, registration);
  if (registration.kind !== "tool") return;
  queueToolsChanged();
  await nextTask();
  for (const listener of toolChangeListeners) listener();
}

/**
 * Add a registration at once. The promise settles when the wrapped context has it too.
 * @param {Registration} registration
 */
export function add(registration) {
  const { kind, key } = registration;
  if (registrations[kind].size >= MAX_PER_KIND) {
    throw RangeError(`"${key}" passes the limit of ${MAX_PER_KIND} ${kind}s.`);
  }
  registration.abortController = new AbortController();
  const mirrored = kind === "tool" && mirrorTool(registration, registration.abortController.signal);
  registrations[kind].set(key, registration);
  registration.signal?.addEventListener("abort", () => remove(registration), {
    signal: registration.abortController.signal,
  });
  const added = Promise.all([mirrored, announce("added", registration)]);
  added.catch((error) => {
    remove(registration);
    logProblem("warn", `the tool "${key}" was refused: ${error}`);
  });
  return added;
}

/** @param {Registration} registration */
export function remove(registration) {
  const { kind, key } = registration;
  if (registrations[kind].get(key) !== registration) return;
  registrations[kind].delete(key);
  registration.abortController?.abort();
  announce("removed", registration);
}

/** @param {Registration} registration */
export const isFromPage = (registration) => registration.source === "page";

/**
 * Remove and return what the page's JavaScript registered. Python tools and forms stay.
 * @param {Kind} kind
 */
export function clear(kind) {
  const removed = [...registrations[kind].values()].filter(isFromPage);
  removed.forEach(remove);
  return removed;
}

/**
 * Make a tool's `exposedTo` take effect. If that fails, the tool is still registered for this origin.
 * @param {Registration} registration
 */
const share = ({ exposedTo }) =>
  exposedTo?.length && canShare() && loadSharing().catch((error) => logProblem("warn", error.message));

/**
 * Register for the page. A bad descriptor throws, and a refusal that comes later rejects.
 * @type {(kind: Kind, descriptor: unknown, options?: RegisterOptions | null) => Handle}
 */
export const register = rememberingErrors((kind, descriptor, options) => {
  const { signal, exposedTo } = options ?? {};
  const registration = createRegistration(kind, descriptor, registrations[kind]);
  let added;
  if (!signal?.aborted) {
    registration.exposedTo = exposedTo && checkOrigins(exposedTo);
    // If this is not an AbortSignal, it throws before anything is added.
    signal?.throwIfAborted();
    registration.signal = signal;
    added = Promise.all([add(registration), share(registration)]);
  }
  const registered = Promise.resolve(added).then(() => signal?.throwIfAborted());
  // Pages written for MCP-B drop this promise, and their own abort must not show as an unhandled rejection.
  registered.catch(() => {});
  return Object.assign(registered, { unregister: () => remove(registration) });
});

/**
 * Replace the page's registrations of some kinds, all or none.
 * @type {(descriptorsByKind: [Kind, unknown[]][]) => void}
 */
export const replace = rememberingErrors((descriptorsByKind) => {
  const replacements = descriptorsByKind.flatMap(([kind, descriptors]) => {
    const staying = [...registrations[kind].values()].filter((registration) => !isFromPage(registration));
    const takenKeys = new Set(staying.map((registration) => registration.key));
    return descriptors.map((descriptor) => {
      const registration = createRegistration(kind, descriptor, takenKeys);
      takenKeys.add(registration.key);
      return registration;
    });
  });
  const replaced = descriptorsByKind.flatMap(([kind]) => clear(kind));
  try {
    replacements.forEach(add);
  } catch (error) {
    replacements.forEach(remove);
    replaced.forEach(add);
    throw error;
  }
});

/**
 * Fresh copies of the descriptors of one kind, without their callbacks.
 * @param {Kind} kind
 * @returns {any[]}
 */
export const listDescriptors = (kind) =>
  [...registrations[kind].values()].map((registration) => JSON.parse(registration.descriptor));
