// Collects the changes to the registrations that the server's replica has not seen.

/** @import { RegistrationInfo, RegistrationsChanged } from "../protocol.js" */
/** @import { Registration } from "../types.js" */

/**
 * @param {Registration} registration
 * @returns {RegistrationInfo}
 */
export function describeRegistration({ id, kind, key, source, descriptor, completes, parsers }) {
  // pydantic checks both sides of a Python tool, and a backend those of its own.
  const isChecked = source === "python" || source === "backend";
  const [parsesInput, parsesOutput] = [isChecked || !!parsers.input, isChecked || !!parsers.output];
  return { id, kind, key, source, descriptor, completes, parsesInput, parsesOutput };
}

export class ChangeTracker {
  /** What the server has been sent, by id. @type {Map<number, Registration>} */
  #sent = new Map();
  /** @type {Set<Registration>} */
  #added = new Set();
  /** @type {Set<number>} */
  #removed = new Set();

  get hasChanges() {
    return this.#added.size + this.#removed.size > 0;
  }

  /**
   * @param {"added" | "removed"} change
   * @param {Registration} registration
   */
  record(change, registration) {
    if (change === "added") this.#added.add(registration);
    else if (this.#added.has(registration)) this.#added.delete(registration);
    else this.#removed.add(registration.id);
  }

  /** @returns {RegistrationsChanged} */
  takeChanges() {
    const [removed, added] = [[...this.#removed], [...this.#added]];
    this.#removed.clear();
    this.#added.clear();
    for (const id of removed) this.#sent.delete(id);
    for (const registration of added) this.#sent.set(registration.id, registration);
    return { type: "registrations_changed", removed, added: added.map(describeRegistration) };
  }

  /** @param {number} id */
  get(id) {
    return this.#sent.get(id);
  }
}
