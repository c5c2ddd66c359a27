// Runs the tool host in a worker. This is the page's side, and worker.js the other.

/** @import { ConnectToWorker, LoaderApi } from "../types.js" */
/** @import { WorkerHandle } from "./connection.js" */

import { addressOf } from "../addresses.js";
import { logProblem } from "../problems.js";
import { packageIndexUrl } from "../tool-host/tools-files.js";
import { addTransfers, noTransfers } from "../boot/transfers.js";
import { WorkerConnection, WorkerRefused } from "./connection.js";
import { connectShared, identify, NotShared } from "./shared.js";

/** @type {string | undefined} */
let blobUrl;

/** A page that requires Trusted Types starts a worker only from an address that a policy has approved. */
const policy = (() => {
  try {
    return /** @type {any} */ (window).trustedTypes?.createPolicy("pywebmcp", { createScriptURL: String });
  } catch {
    // The page allows only other names. It may not require a policy, or may have a default one.
    return undefined;
  }
})();

/**
 * @param {string | URL} url
 * @returns {string | URL}
 */
const trusted = (url) => policy?.createScriptURL(url) ?? url;

/**
 * @param {URL} script
 * @returns {WorkerHandle}
 */
function createDedicatedWorker(script) {
  // A worker's own script must be of the page's origin, but what that imports need not be.
  if (script.origin !== origin) {
    blobUrl ??= URL.createObjectURL(
      new Blob([`import ${JSON.stringify(script)};`], { type: "text/javascript" }),
    );
  }
  const worker = new Worker(trusted(blobUrl ?? script), { type: "module", name: "pywebmcp" });
  return {
    endpoint: worker,
    onError: (listener) => worker.addEventListener("error", listener),
    discard: () => worker.terminate(),
    leave: () => worker.terminate(),
  };
}

/** Some browsers refuse a worker by throwing, and others with an event. @param {unknown} error */
const isRefusal = (error) => error instanceof WorkerRefused || error instanceof DOMException;

/**
 * @param {unknown} error why a worker did not start
 * @param {URL} script
 */
function explain(error, script) {
  const isUntrusted = error instanceof TypeError && !policy;
  if (!isUntrusted && !isRefusal(error)) return error;
  const source = blobUrl ? "blob: and the bundle's origin" : "'self'";
  const fix = isUntrusted
    ? "pywebmcp in trusted-types."
    : `${source} in worker-src. Check also the file, its media type and CORS.`;
  return Error(`The worker ${script} did not load. A Content-Security-Policy must allow ${fix}`);
}

/**
 * @param {LoaderApi} loader
 * @param {"worker" | "shared"} thread
 * @returns {ConnectToWorker}
 */
export default function createConnector(loader, thread) {
  const { site } = loader;
  const script = new URL(addressOf(site, WORKER_PATH));
  let isShared = thread === "shared";
  let isRetry = false;
  /** @type {Awaited<ReturnType<typeof identify>> | undefined} */
  let shared;

  /** @param {import("../boot/transfers.js").Transfers} more */
  function onTransfers(more) {
    loader.python.workerTransfers = addTransfers(loader.python.workerTransfers ?? noTransfers(), more);
  }

  return async (port, listener) => {
    /**
     * @param {WorkerHandle} handle
     * @param {string} [pageLock]
     */
    const connect = (handle, pageLock) =>
      new WorkerConnection(
        handle,
        port,
        listener,
        { type: "connect", site, isRetry, indexUrl: packageIndexUrl(loader), pageLock },
        onTransfers,
      );
    try {
      if (isShared) {
        try {
          shared ??= await identify(loader, script);
          await connectShared(trusted(script), shared.identity, connect);
          return shared.contents;
        } catch (error) {
          if (!(error instanceof NotShared || isRefusal(error))) throw error;
          const reason =
            error instanceof NotShared ? error.message : "the browser did not start the shared worker";
          logProblem("warn", `data-webmcp-thread="shared" falls back to "worker", since ${reason}.`);
          isShared = false;
        }
      }
      await connect(createDedicatedWorker(script)).ready;
      return {};
    } catch (error) {
      isRetry = true;
      throw explain(error, script);
    }
  };
}
