// The one place where a file of the bundle gets its address, in a page or a worker.

/**
 * @param {import("./types.js").Site} site
 * @param {string} path from the bundle's root
 * @param {string} [retry] makes the address a new one, since a browser remembers a failed import
 */
export function addressOf(site, path, retry) {
  const renamed = JSON.parse(site.files ?? "{}")[path.slice(8, 14)];
  const { href, search } = new URL(renamed ?? "", new URL(path, site.scriptUrl));
  // A query may be signed, and must then stay as it is.
  return retry ? href + (search ? "#" : "?") + retry : href;
}
