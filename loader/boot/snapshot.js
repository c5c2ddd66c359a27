// Downloads the memory snapshot, which waits in the browser's HTTP cache for later starts.

/** @import { Site } from "../types.js" */

import { addressOf } from "../addresses.js";
import { gunzip, readArchive } from "./archives.js";
import { download, downloadFrom, loadFile } from "./download.js";

/**
 * The browser rejects a snapshot that does not have the build's hash.
 * @param {string} url
 * @param {RequestInit} options
 */
const fetchSnapshot = (url, options) =>
  fetch(url, { integrity: BUILD.snapshot.integrity, cache: "force-cache", ...options });

export const loadSnapshot = () =>
  loadFile(BUILD.snapshot.path, async (url, signal) =>
    readArchive(await gunzip(await fetchSnapshot(url, { signal }))),
  );

/**
 * Put the snapshot in the cache, and say whether it is there. It rejects if the page cannot find out.
 * @param {Site} site
 */
export async function cacheSnapshot(site) {
  const fetchProbe = () => fetch(addressOf(site, BUILD.wasm.probe[0]), { cache: "force-cache" });
  const { headers } = await fetchProbe();
  const control = headers.get("cache-control");
  if (control?.includes("no-store") || !(control || headers.has("last-modified"))) return false;
  downloadFrom(site);
  const url = addressOf(site, BUILD.snapshot.path);
  try {
    // The cache may hold a damaged copy.
    await fetchSnapshot(url, { priority: "low" }).catch(() => fetchSnapshot(url, { cache: "reload" }));
    // A page with only JavaScript tools has not needed this yet.
    await download(BUILD.archives.extension[0], (response) => response.arrayBuffer());
    return true;
  } catch {
    // Every fetch fails in a page that is leaving, which says nothing of the snapshot.
    await fetchProbe();
    return false;
  }
}
