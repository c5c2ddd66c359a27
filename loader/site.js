// The one place where the site's own data comes from. Every other script of the bundle is the same for all sites.

/** It is plain data, so that a worker can be given a copy. @type {import("./types.js").Site} */
export const site = { ...SITE, scriptUrl: "" };
