// Downloads the archives of Python code, and writes them into the interpreter's library.

/** @import { Asset } from "./download.js" */

import { download } from "./download.js";
import { inShortTasks, yieldToPage } from "./tasks.js";

const SLICE_BYTES = 512 * 1024;

/**
 * Make a function that does its work once for each key, compared as text. Only a failure is tried again.
 * @template Key, Result
 * @param {(key: Key) => Promise<Result>} work
 * @returns {(key: Key) => Promise<Result>}
 */
export function onceEach(work) {
  /** @type {Map<string, Promise<Result>>} */
  const results = new Map();
  return (key) => {
    const result =
      results.get(String(key)) ??
      work(key).catch((error) => {
        results.delete(String(key));
        throw error;
      });
    results.set(String(key), result);
    return result;
  };
}

/**
 * The browser inflates each chunk in one go, on this thread, and its cache gives chunks of megabytes.
 * @param {Response} response
 */
export function inflate({ body }) {
  const slices = new TransformStream({
    async transform(/** @type {Uint8Array} */ chunk, controller) {
      for (let start = 0; start < chunk.length; start += SLICE_BYTES) {
        if (start) await yieldToPage();
        controller.enqueue(chunk.subarray(start, start + SLICE_BYTES));
      }
    },
  });
  return body?.pipeThrough(slices).pipeThrough(new DecompressionStream("gzip"));
}

/** @param {Response} response */
export const gunzip = async (response) => new Uint8Array(await new Response(inflate(response)).arrayBuffer());

/** Make a function that downloads an archive, once. */
export const archiveFetcher = () => onceEach((/** @type {Asset} */ asset) => download(asset, gunzip));

/**
 * Return an archive's files by name. It is a line of JSON with names and sizes, then the contents.
 * @param {Uint8Array<ArrayBuffer>} archive
 */
export function readArchive(archive) {
  let offset = archive.indexOf(10) + 1;
  /** @type {Map<string, Uint8Array<ArrayBuffer>>} */
  const files = new Map();
  for (const [name, size] of JSON.parse(new TextDecoder().decode(archive.subarray(0, offset)))) {
    files.set(name, archive.subarray(offset, offset + size));
    offset += size;
  }
  return files;
}

/**
 * Write an archive into Python's library.
 * @param {any} FS
 * @param {Uint8Array<ArrayBuffer>} archive
 */
export async function unpack(FS, archive) {
  let lastFolder = "";
  await inShortTasks(readArchive(archive), ([name, content]) => {
    const path = `${BUILD.library}/${name}`;
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (folder !== lastFolder) FS.mkdirTree(folder);
    lastFolder = folder;
    FS.writeFile(path, content, { canOwn: true });
  });
}
