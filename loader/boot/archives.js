// Downloads the archives of Python code, and writes them into the interpreter's library.

/** @import { Asset } from "./download.js" */

import { download } from "./download.js";
import { inShortTasks } from "./tasks.js";

/**
 * Make a function that does its work once for each key. Only a failure is tried again.
 * @template Key, Result
 * @param {(key: Key) => Promise<Result>} work
 * @returns {(key: Key) => Promise<Result>}
 */
export function onceEach(work) {
  /** @type {Map<Key, Promise<Result>>} */
  const results = new Map();
  return (key) => {
    const result =
      results.get(key) ??
      work(key).catch((error) => {
        results.delete(key);
        throw error;
      });
    results.set(key, result);
    return result;
  };
}

/** @param {Response} response */
async function gunzip(response) {
  const stream = response.body?.pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** Make a function that downloads the archives with a name, once. */
export const archiveFetcher = () =>
  onceEach((/** @type {string} */ name) =>
    Promise.all(BUILD.archives[name].map((/** @type {Asset} */ asset) => download(asset, gunzip))),
  );

/**
 * Write archives into Python's library. Each is a line of JSON with names and sizes, then the contents.
 * @param {any} FS
 * @param {Uint8Array[]} archives
 */
export async function unpack(FS, archives) {
  for (const archive of archives) {
    let offset = archive.indexOf(10) + 1;
    let lastFolder = "";
    /** @type {[name: string, size: number][]} */
    const index = JSON.parse(new TextDecoder().decode(archive.subarray(0, offset)));
    await inShortTasks(index, ([name, size]) => {
      const path = `${BUILD.library}/${name}`;
      const folder = path.slice(0, path.lastIndexOf("/"));
      if (folder !== lastFolder) FS.mkdirTree(folder);
      lastFolder = folder;
      FS.writeFile(path, archive.subarray(offset, offset + size), { canOwn: true });
      offset += size;
    });
  }
}
