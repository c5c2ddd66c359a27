// Scenarios for test_stopping.py.

/** Call a tool over MCP and resolve once it reports progress. `running[name]` then has its text and its cancel. */
export async function begin(name, args = {}) {
  window.client ??= await connect();
  window.running ??= {};
  const abort = new AbortController();
  const progress = deferred();
  const text = window.client
    .callTool({ name, arguments: args }, undefined, { signal: abort.signal, onprogress: progress.resolve })
    .then((result) => result.content[0].text, String);
  window.running[name] = { text, cancel: () => abort.abort() };
  await progress.promise;
}

export const call = async (name, args = {}) => (await mc.callTool({ name, arguments: args })).content[0].text;

/** Start a call, and resolve once it has been sent on. `running[name]` then has its text and its cancel. */
export async function queue(name, key = name) {
  const abort = new AbortController();
  const text = mc
    .callTool({ name }, { signal: abort.signal })
    .then((result) => result.content[0].text, String);
  window.running ??= {};
  window.running[key] = { text, cancel: () => abort.abort() };
  await drained();
}
