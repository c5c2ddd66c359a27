// The parts of test_wrapped_contexts.py that run in the page.

/** Every server on the channel replies, so one reply means one server. */
export async function countRepliesAndRuns() {
  let runs = 0;
  await (mc ?? document.modelContext).registerTool(
    tool("t", () => ({ content: [], runs: ++runs }), { inputSchema: { type: "object" } }),
  );
  const client = wire();
  await client.call("t", {}, "one");
  await client.request("ping");
  return [client.received.filter((message) => message.id === "one").length, runs];
}

export async function cleanUpAndInitializeAgain() {
  const polyfill = document.modelContext,
    wrapper = mc;
  mc.registerTool(tool("old"));
  WebMCP.initializeWebModelContext({ transport: { tabServer: false } });
  const seen = [mc === wrapper, mc !== polyfill, names(await polyfill.getTools())];
  const client = await connect(),
    closed = deferred();
  client.onclose = closed.resolve;
  WebMCP.cleanupWebModelContext();
  await closed.promise;
  seen.push(
    mc === polyfill,
    await polyfill.getTools(),
    typeof testing,
    typeof __mcpBridge,
    "callTool" in polyfill,
  );
  WebMCP.initializeWebModelContext();
  mc.registerTool(tool("new"));
  return [...seen, await (await connect()).names()];
}

export async function cleanUpDuringStart() {
  mc.registerTool(tool("old"));
  const call = failure(() => mc.callTool({ name: "old" }));
  WebMCP.cleanupWebModelContext();
  const refused = await call;
  await drained();
  WebMCP.initializeWebModelContext();
  mc.registerTool(tool("new"));
  return [refused, await (await connect()).names()];
}

export async function useNativeTools(framePath) {
  const client = await connect(),
    seen = [await client.names(), await client.callTool({ name: "early" })];
  seen.push(await failure(() => mc.registerTool(tool("early"))));
  const untilListed = async (wanted) => {
    for (let changed = client.next("tools/list_changed"); `${await client.names()}` !== wanted; ) {
      await changed;
      changed = client.next("tools/list_changed");
    }
  };
  await Promise.all([client.next("tools/list_changed"), frame(framePath)]);
  await untilListed("early,framed");
  seen.push(await client.text("framed"), names(testing.listTools()));
  const changed = client.next("tools/list_changed");
  window.earlyTool.abort();
  await changed;
  return [...seen.map((item) => item.split?.(":")[0] ?? item), await client.names()];
}

export async function addAndRemoveFrame(framePath) {
  const client = await connect();
  const [iframe] = await Promise.all([frame(framePath), client.next("tools/list_changed")]);
  const seen = [await client.names(), await client.text("framed")];
  iframe.remove();
  return [...seen, await client.names()];
}

export async function wrapAnotherPolyfill() {
  const { inner, innerTesting } = window;
  await mc.registerTool(tool("ours"));
  const innerTools = async () => names(await (inner.getTools?.() ?? innerTesting.listTools())).sort();
  const seen = [await innerTools(), __mcpBridge.server.state];
  const client = await connect();
  seen.push(await client.names(), await client.text("theirs"));
  WebMCP.cleanupWebModelContext();
  return [...seen, mc === inner && testing === innerTesting, await innerTools()];
}

export async function wrapFrozenContext() {
  const { inner, registered } = window;
  mc.provideContext({ tools: [tool("t")] });
  const seen = [await registered.get("t").execute({}), await (await connect()).text("t")];
  WebMCP.cleanupWebModelContext();
  return [...seen, mc === inner, registered.size];
}
