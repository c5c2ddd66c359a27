// The one place where a file of the bundle gets its address, in a page or a worker.

/**
 * @param {import("./types.js").Site} site
 * @param {string} path from the bundle's root
 */
export const addressOf = (site, path) => new URL(path, site.scriptUrl).href;
