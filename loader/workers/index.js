// Runs the tool host in a worker. This is the page's side, and worker.js the other.

/** @import { ConnectToWorker, LoaderApi } from "../types.js" */
/** @import { WorkerHandle } from "./connection.js" */

import { logProblem } from "../problems.js";
import { packageIndexUrl, toolsFileUrls } from "../runtime/tools-files.js";
import { addTransfers, noTransfers } from "../runtime/transfers.js";
import { WorkerConnection, WorkerRefused } from "./connection.js";
import { connectShared, sharedKey, whyNotShared } from "./shared.js";

const SCRIPT = new URL(`../../${WORKER_PATH}`, import.meta.url);

/** @type {string | undefined} */
let blobUrl;

/** @returns {WorkerHandle} */
function createDedicatedWorker() {
  // A worker's own script must be of the page's origin, but what that imports need not be.
  if (SCRIPT.origin !== origin) {
    blobUrl ??= URL.createObjectURL(
      new Blob([`import ${JSON.stringify(SCRIPT)};`], { type: "text/javascript" }),
    );
  }
  const worker = new Worker(blobUrl ?? SCRIPT, { type: "module", name: "pywebmcp" });
  return {
    endpoint: worker,
    onError: (listener) => worker.addEventListener("error", listener),
    discard: () => worker.terminate(),
    release: () => worker.terminate(),
  };
}

/** Some browsers refuse a worker by throwing, and others with an event. @param {any} error */
const isRefusal = (error) => error instanceof WorkerRefused || error instanceof DOMException;

/**
 * @param {LoaderApi} loader
 * @param {"worker" | "shared"} thread
 * @returns {ConnectToWorker}
 */
export default function createConnector(loader, thread) {
  let isShared = thread === "shared";
  let isRetry = false;
  const indexUrl = packageIndexUrl(loader);
  /** @type {Promise<string> | undefined} */
  let key;

  /** @param {string} reason */
  function fallBack(reason) {
    isShared = false;
    logProblem("warn", `data-webmcp-thread="shared" falls back to "worker", since ${reason}.`);
  }
  const obstacle = isShared && whyNotShared(SCRIPT);
  if (obstacle) fallBack(obstacle);

  /** @param {import("../runtime/transfers.js").Transfers} more */
  function onTransfers(more) {
    loader.python.workerTransfers = addTransfers(loader.python.workerTransfers ?? noTransfers(), more);
  }

  return async (port, listener) => {
    /** @param {WorkerHandle} handle */
    const connect = (handle) =>
      new WorkerConnection(handle, port, listener, { type: "connect", isRetry, indexUrl }, onTransfers);
    try {
      if (isShared) {
        const urls = toolsFileUrls(loader);
        key ??= loader.loadRecords().then((records) => sharedKey(SCRIPT, urls, records?.hashes));
        try {
          return await connectShared(SCRIPT, await key, connect).ready;
        } catch (error) {
          if (!isRefusal(error)) throw error;
          fallBack("the browser did not start the shared worker");
        }
      }
      await connect(createDedicatedWorker()).ready;
    } catch (error) {
      isRetry = true;
      if (!isRefusal(error)) throw error;
      const source = blobUrl ? "blob: and the bundle's origin" : "'self'";
      throw Error(
        `The worker ${SCRIPT} did not load. A Content-Security-Policy must allow ${source} in worker-src. ` +
          "Check also the file, its media type and CORS.",
      );
    }
  };
}
