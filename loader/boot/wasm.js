// Downloads and compiles the interpreter's WebAssembly, from whichever of its two copies suits the host.

import { inflate } from "./archives.js";
import { download, fetchFile, loadFile, readFile } from "./download.js";

const WASM_TYPE = "application/wasm";

/**
 * Whether the host compressed a file, and gave it the only type that compiles as a stream.
 * @param {Response} response
 * @param {number} size the file's own
 */
function isCompressedWasm({ headers, type }, size) {
  if (headers.get("content-type") !== WASM_TYPE) return false;
  // Another origin's encoding is hidden. Its length is not, and a host that compresses as it sends gives none.
  return type === "cors" ? headers.get("content-length") !== String(size) : headers.has("content-encoding");
}

/** The browser caches compiled code only for a response that came from the host as it is. */
async function loadPlain() {
  const { probe, plain } = BUILD.wasm;
  if (!(await download(probe, async (response) => isCompressedWasm(response, probe[1])))) return;
  const [path, size] = plain;
  return loadFile(path, async (url, signal) => {
    const response = await fetchFile(url, signal);
    if (isCompressedWasm(response, size)) return readFile(response, size, WebAssembly.compileStreaming);
    // Some hosts compress only files below a certain size.
    await response.body?.cancel();
    return undefined;
  });
}

/** @param {Response} response */
function compileGzip(response) {
  const stream = inflate(response);
  return WebAssembly.compileStreaming(new Response(stream, { headers: { "content-type": WASM_TYPE } }));
}

export const loadWasm = async () => (await loadPlain()) ?? download(BUILD.wasm.gzip, compileGzip);
