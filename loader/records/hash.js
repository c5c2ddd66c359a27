// The hash that matches a tools file with its record. `crypto.subtle` would need a secure context.
// tests/cases/hashes.json holds this and the build to the same values.

const TIMEOUT_MS = 20_000;
const CR = 13;
const LF = 10;

/**
 * 64-bit FNV-1a, with every line ending read as LF.
 * @param {Uint8Array} bytes
 */
export function contentHash(bytes) {
  let hash = 0xcbf29ce484222325n;
  for (let index = 0; index < bytes.length; index++) {
    if (bytes[index] === LF && bytes[index - 1] === CR) continue;
    const byte = bytes[index] === CR ? LF : bytes[index];
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  return hash.toString(16);
}

/**
 * Return a file's bytes, unless it is missing. Python then tries it, and reports why.
 * @param {string} url
 */
export async function fetchContent(url) {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
    const content = new Uint8Array(await response.arrayBuffer());
    // Hosts of single-page applications answer a path that is missing with their index page.
    return response.ok && !/^\s*</.test(new TextDecoder().decode(content)) ? content : undefined;
  } catch {
    return undefined;
  }
}
