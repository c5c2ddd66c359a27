// What a list waits for: the registrations that the loader itself has yet to make. `getTools` waits here, and
// so does the server, for the requests that server/readiness.py names.

import { loadRecords, loadRuntime, python, runtime, untilServing } from "./python.js";

/** Make those registrations, and resolve once each is made or has failed. It never rejects. */
export async function completeRegistrations() {
  if (python.hasTools) await registerPythonTools();
}

async function registerPythonTools() {
  // No `await` may come first, since the runtime looks at whether a tools file is on the stack.
  if (runtime) return runtime.registerPythonTools();
  if ((await loadRecords())?.register()) return;
  // If the module does not load, a start reports that.
  await loadRuntime().then((loaded) => loaded.registerPythonTools(), untilServing);
}
