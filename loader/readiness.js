// What a list waits for: the registrations that the loader itself has yet to make. `getTools` waits here, and
// so does the server, for the requests that server/readiness.py names.

/** @import { Backend } from "./types.js" */

import { loadModule } from "./modules.js";
import { logProblem } from "./problems.js";
import { loadRecords, loadRuntime, python, runtime, untilServing } from "./python.js";
import { page } from "./state.js";

const MAX_LOAD_DELAY_MS = 3000;

/** @type {Set<Backend>} */
export const backends = new Set();

/** Whether anything has listed the tools. Until then a backend is sent nothing. */
let isListed = false;

/** Make those registrations, and resolve once each is made or has failed. It never rejects. */
export async function completeRegistrations() {
  isListed = true;
  await Promise.all([python.hasTools && registerPythonTools(), ...[...backends].map(registerBackendTools)]);
}

/** Whoever uses the wrapped context lists its tools without asking us. `load` never waits for Python. */
export function registerForWrappedContext() {
  completeRegistrations();
  if (python.hasTools || backends.size) {
    delayLoad(Promise.all([loadRecords(), ...[...backends].map(registerBackendTools)]));
  }
}

/**
 * @param {string | URL} url
 * @param {Backend["headers"]} [headers]
 */
export async function addBackend(url, headers) {
  const controller = new AbortController();
  const backend = { url: new URL(url, document.baseURI), headers, signal: controller.signal };
  backends.add(backend);
  if (isListed) await delayLoad(registerBackendTools(backend));
  return {
    refresh: async () => (await loadModule(BACKEND_PATH))(backend).refresh(),
    close() {
      backends.delete(backend);
      controller.abort();
    },
  };
}

/** @param {Backend} backend */
const registerBackendTools = (backend) =>
  loadModule(BACKEND_PATH).then(
    (toolsOf) => toolsOf(backend).complete(),
    (error) => logProblem("error", error.message),
  );

async function registerPythonTools() {
  // No `await` may come first, since the runtime looks at whether a tools file is on the stack.
  if (runtime) return runtime.registerPythonTools();
  if ((await loadRecords())?.register()) return;
  // If the module does not load, a start reports that.
  await loadRuntime().then((loaded) => loaded.registerPythonTools(), untilServing);
}

/**
 * Keep the page's `load` event back until the work is done, because some agents list the browser's tools only then.
 * A request does not delay that event, but a media element that waits for its first data does.
 * @param {Promise<unknown>} work which never rejects
 */
async function delayLoad(work) {
  if (!page.installation?.wrapped || document.readyState === "complete" || !window.MediaStream) return work;
  const audio = new Audio();
  audio.srcObject = new MediaStream();
  const release = () => {
    audio.srcObject = null;
  };
  setTimeout(release, MAX_LOAD_DELAY_MS);
  await work;
  setTimeout(release);
}
