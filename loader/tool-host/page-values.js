// Writes values for Python as JSON that can hold bytes. authoring/page_values.py describes the format.

const MARKER = "$bytes";
const LIKE_MARKER = /^\$+bytes$/;
const MAX_DEPTH = 128;
/** How many bytes surely fit in the arguments of one function call. */
const CHUNK = 8192;

/** @param {Uint8Array} bytes */
function toBase64(bytes) {
  let binary = "";
  for (let start = 0; start < bytes.length; start += CHUNK) {
    binary += Reflect.apply(String.fromCharCode, null, bytes.subarray(start, start + CHUNK));
  }
  return btoa(binary);
}

/** @param {string} text */
function fromBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

/**
 * Return JSON text, or throw a `TypeError` for what `JSON.stringify` would drop or empty.
 * @param {unknown} value
 * @param {string} subject
 */
export function pack(value, subject) {
  /** @param {string} what */
  const refusal = (what) => TypeError(`${subject} cannot be sent: it has ${what}. Use JSON values or bytes.`);

  /**
   * @param {any} item
   * @param {number} depth
   * @returns {unknown}
   */
  function convert(item, depth) {
    if (depth > MAX_DEPTH) throw refusal(`a cycle, or more than ${MAX_DEPTH} levels`);
    if (item === undefined || item === null) return null;
    if (typeof item === "number" && !Number.isFinite(item)) throw refusal(`the number ${item}`);
    if (["string", "number", "boolean"].includes(typeof item)) return item;
    // Unlike `instanceof`, the tag also tells the type of another frame's value.
    const type = Object.prototype.toString.call(item).slice("[object ".length, -1);
    if (["ArrayBuffer", "Uint8Array", "Uint8ClampedArray"].includes(type)) {
      return { [MARKER]: toBase64(new Uint8Array(item)) };
    }
    if (typeof item.toJSON === "function") return convert(item.toJSON(), depth + 1);
    if (type === "Array") return item.map((/** @type {unknown} */ member) => convert(member, depth + 1));
    if (type !== "Object") throw refusal(`a value of type ${type}`);
    return Object.fromEntries(
      Object.entries(item).map(([key, member]) => [
        LIKE_MARKER.test(key) ? `$${key}` : key,
        convert(member, depth + 1),
      ]),
    );
  }

  return JSON.stringify(convert(value, 0));
}

/**
 * @param {string} json
 * @returns {any}
 */
export function unpack(json) {
  if (!json.includes(MARKER)) return JSON.parse(json);
  return JSON.parse(json, (_, value) => {
    if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
    if (Object.hasOwn(value, MARKER)) return fromBase64(value[MARKER]);
    return Object.fromEntries(
      Object.entries(value).map(([key, member]) => [LIKE_MARKER.test(key) ? key.slice(1) : key, member]),
    );
  });
}
