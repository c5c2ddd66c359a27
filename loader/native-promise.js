// A page may replace `Promise` with a library's, which can lack methods or give other results.
// The builder makes the name mean the browser's own in every script, and leaves the page's global alone.

const NativePromise = (async () => {})().constructor;

export { NativePromise as Promise };
