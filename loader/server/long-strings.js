// Keeps a result's long strings in JavaScript. Copying them to Python and back is most of the time that a
// large result takes. server/shortened_results.py decides whether the server can do without them.

const LONG_STRING_FROM = 8192;

/**
 * @typedef {object} Shortened
 * @property {string} json the result, with a placeholder for each long string
 * @property {string} placeholderPrefix
 * @property {(key: string, value: any) => unknown} restore a reviver for `JSON.parse` that puts them back
 */

/**
 * Return nothing if the result has no long string. Starting from its JSON, and not from the page's value,
 * means that getters and `toJSON` run only once.
 * @param {string} fullJson
 * @returns {Shortened | undefined}
 */
export function shorten(fullJson) {
  if (fullJson.length < LONG_STRING_FROM) return undefined;
  // It is random, and chosen after the result, so no data is mistaken for a placeholder.
  const placeholderPrefix = `${crypto.getRandomValues(new Uint32Array(4)).join("-")}:`;
  /** @type {Map<string, string>} */
  const strings = new Map();
  /** @type {(key: string, value: unknown) => unknown} */
  const replace = (_key, value) => {
    if (typeof value !== "string" || value.length < LONG_STRING_FROM) return value;
    const placeholder = placeholderPrefix + strings.size;
    strings.set(placeholder, value);
    return placeholder;
  };
  try {
    const result = JSON.parse(fullJson);
    // The server writes any other value as text and would refuse it, so spare the search.
    if (typeof result !== "string" && !Array.isArray(result?.content)) return undefined;
    const json = JSON.stringify(result, replace);
    if (!strings.size) return undefined;
    return { json, placeholderPrefix, restore: (_key, value) => strings.get(value) ?? value };
  } catch {
    // It is not JSON, like a function's source, or it is too deep. The server knows what to do with both.
    return undefined;
  }
}
