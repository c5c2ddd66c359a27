// The parts of test_leaks.py that run in the page.

export async function callRegisterAndRestart(calls, cycles, restarts) {
  const request = (method, params) =>
    new Promise((resolve, reject) => {
      const stop = new AbortController(),
        channel = "mcp-default";
      addEventListener(
        "message",
        ({ data }) => {
          if (data.direction !== "server-to-client" || !data.payload.id) return;
          stop.abort();
          const { error, result } = data.payload;
          if (error || result.isError) reject(Error(JSON.stringify(data.payload)));
          else resolve();
        },
        stop,
      );
      postMessage({
        channel,
        type: "mcp",
        direction: "client-to-server",
        payload: { jsonrpc: "2.0", id: 1, method, params },
      });
    });
  // A signal that is never aborted keeps any listener that we fail to remove.
  window.neverAborted ??= new AbortController();
  const { signal } = window.neverAborted;
  const inputSchema = { properties: { n: { type: "number" } } };
  for (let n = 0; n < restarts; n++) {
    WebMCP.cleanupWebModelContext();
    WebMCP.initializeWebModelContext(n % 2 ? {} : { transport: { create: () => linkedTransports()[0] } });
    await mc.registerTool(tool("t", ({ n }) => n, { inputSchema }));
    await mc.callTool({ name: "t", arguments: { n } });
  }
  for (let n = 0; n < cycles; n++) {
    const handle = mc.registerTool(tool(`t${n}`, undefined, { inputSchema }), { signal });
    await handle;
    handle.unregister();
  }
  const [listed] = await document.modelContext
    .getTools()
    .then((tools) => tools.filter(({ name }) => name === "t"));
  const routes = [
    (n) => request("tools/call", { name: "t", arguments: { n } }),
    (n) => request("tools/call", { name: "double", arguments: { n }, _meta: modern() }),
    (n) => mc.callTool({ name: "t", arguments: { n } }, { signal }),
    (n) => document.modelContext.executeTool(listed, { n }),
    (n) => {
      const stop = new AbortController(),
        call = mc.callTool({ name: "t", arguments: { n } }, stop);
      stop.abort();
      return call.catch(() => {});
    },
  ];
  for (let n = 0; n < calls; n++) await routes[n % routes.length](n);
  testing.clearToolCalls();
}
