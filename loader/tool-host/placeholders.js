// A placeholder is a registration that stands for a declaration which Python has yet to make: one that the
// build recorded, or one from a tool host that was lost.

/** @import { LoaderApi, Registration } from "../types.js" */

/**
 * Register a declaration, in place of the placeholder that has its name. If the two are equal, the placeholder
 * becomes the registration, so that nobody sees a change.
 * @param {LoaderApi} loader
 * @param {Registration} declared
 * @param {Registration} placeholder
 */
export function replacePlaceholder({ add, remove }, declared, placeholder) {
  const { descriptor, completes, invoke, place } = declared;
  if (placeholder.descriptor === descriptor && placeholder.completes === completes) {
    return Object.assign(placeholder, { invoke, place, isPlaceholder: false });
  }
  remove(placeholder);
  add(declared);
  return declared;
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
