// A placeholder is a registration that stands for a declaration which Python has yet to make: one that the
// build recorded, or one from a tool host that was lost.

/** @import { LoaderApi, Registration } from "../types.js" */

/**
 * Turn the placeholder of that name into this registration if they are equal, so that nobody sees a change.
 * @param {LoaderApi} loader
 * @param {Registration} declared
 * @returns {Registration | undefined}
 */
export function fillPlaceholder({ registrations }, { kind, key, descriptor, completes, invoke, place }) {
  const found = registrations[kind].get(key);
  if (!found?.isPlaceholder || found.descriptor !== descriptor || found.completes !== completes)
    return undefined;
  return Object.assign(found, { invoke, place, isPlaceholder: false });
}

/**
 * @param {LoaderApi} loader
 * @param {(placeholder: Registration) => boolean} [isKept]
 */
export function removePlaceholders({ registrations, remove }, isKept) {
  for (const byKey of Object.values(registrations)) {
    for (const registration of byKey.values()) {
      if (registration.isPlaceholder && !isKept?.(registration)) remove(registration);
    }
  }
}
