// Downloads and compiles the interpreter's WebAssembly.

import { download } from "./download.js";

/** @param {Response} response */
async function compile(response) {
  // Only a stream is compiled as it arrives and cached afterwards, and only this type may be streamed.
  return response.headers.get("content-type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

export const loadWasm = () => download(WASM, compile);
