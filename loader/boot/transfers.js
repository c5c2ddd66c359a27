// Counts the bytes that a page or a worker downloads for pywebmcp: the bundle, tools files and packages.

/**
 * @typedef {object} Transfers
 * @property {number} transferred bytes over the network, with headers
 * @property {number} cached bytes that came from the browser's cache
 * @property {number} unmeasured files whose origin does not show their size
 */

const ROOT = new URL("../../", import.meta.url).href;

/** @returns {Transfers} */
export const noTransfers = () => ({ transferred: 0, cached: 0, unmeasured: 0 });

/**
 * @param {Transfers} total
 * @param {Transfers} more
 * @returns {Transfers}
 */
export const addTransfers = (total, more) => ({
  transferred: total.transferred + more.transferred,
  cached: total.cached + more.cached,
  unmeasured: total.unmeasured + more.unmeasured,
});

/** @param {PerformanceEntry} entry */
function isOurs({ name }) {
  const [url] = name.split(/[?#]/);
  // The bundle's folder may be the site's root.
  const isInBundle = url.startsWith(`${ROOT}runtime/`) || url.startsWith(`${ROOT}webmcp.`);
  return isInBundle || url.endsWith(".py") || url.endsWith(".whl");
}

/**
 * @param {PerformanceResourceTiming} entry
 * @returns {Transfers}
 */
function measure({ name, transferSize, encodedBodySize, requestStart }) {
  const isHidden = !requestStart && new URL(name).origin !== origin;
  if (isHidden) return { ...noTransfers(), unmeasured: 1 };
  const cached = transferSize < encodedBodySize ? encodedBodySize : 0;
  return { transferred: transferSize, cached, unmeasured: 0 };
}

/**
 * Report this thread's downloads as they end.
 * @param {(more: Transfers) => void} listener
 * @param {{buffered: boolean}} options `buffered` includes those that have ended already
 */
export function observeTransfers(listener, { buffered }) {
  const observer = new PerformanceObserver((list) => {
    const entries = /** @type {PerformanceResourceTiming[]} */ (list.getEntries().filter(isOurs));
    if (entries.length) listener(entries.map(measure).reduce(addTransfers));
  });
  observer.observe({ type: "resource", buffered });
}
