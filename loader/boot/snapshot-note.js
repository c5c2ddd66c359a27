// Has the memory snapshot downloaded after a page's first call, and notes that for the site's later pages.
// Any script of the origin can write to its storage, so that holds only the note, and never the snapshot.

/** @import { LoaderApi } from "../types.js" */

import { addressOf } from "../addresses.js";

const STORAGE_KEY = "pywebmcp:snapshot";

/** @param {LoaderApi} loader */
async function save({ site, python }) {
  if (python.usesPagePyodide || /** @type {any} */ (navigator).connection?.saveData) return;
  const { cacheSnapshot } = await import(addressOf(site, BOOT_PATH));
  if (await cacheSnapshot(site)) localStorage.setItem(STORAGE_KEY, BOOT_PATH);
  else localStorage.removeItem(STORAGE_KEY);
}

/**
 * @param {LoaderApi} loader
 * @param {() => boolean} isPythonUsed
 */
export function useSnapshot(loader, isPythonUsed) {
  // Pyodide's memory says whether the engine has JSPI, and the snapshot's says that it has.
  if (!("Suspending" in WebAssembly)) return;
  try {
    // The path has a hash of the whole runtime.
    loader.site.hasSnapshot = localStorage.getItem(STORAGE_KEY) === BOOT_PATH;
  } catch {
    // Storage is blocked, so no later page could know of the snapshot.
    return;
  }
  loader.page.onCallEnd = () => {
    if (!isPythonUsed()) return;
    loader.page.onCallEnd = undefined;
    // The call's result goes out first.
    setTimeout(() => save(loader).catch(() => {}));
  };
}
