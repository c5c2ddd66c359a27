// The loader's errors, and the text of the page's.

/** @param {string} message */
export const invalidState = (message) => new DOMException(message, "InvalidStateError");

/** @param {string} message */
export const unknownError = (message) => new DOMException(message, "UnknownError");

/**
 * The text of whatever was thrown.
 * @param {any} thrown
 * @returns {string}
 */
export function messageOf(thrown) {
  try {
    return String(thrown?.message || (thrown?.constructor === Object ? JSON.stringify(thrown) : thrown));
  } catch {
    return "An unreadable error";
  }
}

/** @param {any} thrown */
export function stackOf(thrown) {
  const message = messageOf(thrown);
  try {
    const stack = `${thrown?.stack ?? ""}`;
    // Only Chromium's stacks begin with the message.
    return stack.includes(message) ? stack : `${message}\n${stack}`.trimEnd();
  } catch {
    return message;
  }
}

/**
 * What a caller is told when a schema library has refused a tool's arguments or its result.
 * @param {string} name the tool's
 * @param {import("./callbacks.js").ValidationError} error
 */
export const describeValidationError = (name, { side, message }) =>
  `Invalid ${side === "input" ? "arguments for" : "result from"} "${name}": ${message}`;
