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

/** A page with two frames, each with a tool. The first frame has our script, and a frame of its own. */
export async function listThroughFrame(withScript, withoutScript) {
  const register = (host, name) => host.document.modelContext.registerTool(host.tool(name));
  const [iframe, sibling] = [await frame(withScript), await frame(withoutScript)];
  const child = await iframe.contentWindow.frame(withoutScript);
  await register(window, "parent");
  await register(sibling.contentWindow, "sibling");
  await register(child.contentWindow, "child");
  await register(iframe.contentWindow, "own");
  const client = await connect({ iframe });
  const calls = ["own", "child", "parent", "sibling"].map((name) =>
    client.text(name).catch((error) => error.code),
  );
  return [await client.names(), ...(await Promise.all(calls))];
}

export async function callThroughStandardApi() {
  await mc.registerTool(tool("nothing", () => {}, { outputSchema: { type: "object" } }));
  await WebMCP.runPython("from pywebmcp import tool\n@tool\ndef add(a: int) -> int: return a + 1");
  const context = document.modelContext;
  let tools = await context.getTools();
  while (tools.length < 2) {
    await drained();
    tools = await context.getTools();
  }
  const [add, nothing] = tools;
  const { tools: overMcp } = await (await connect()).listTools();
  return {
    outputSchema: add.outputSchema ?? null,
    result: JSON.parse(await context.executeTool(add, { a: 1 })),
    nothing: (await context.executeTool(nothing)).replaceAll('"', ""),
    overMcp: overMcp.find(({ name }) => name === "add").outputSchema.required,
  };
}

/** Contexts with little beyond `registerTool`. Each keeps its tools in `kept`. */
const MINIMAL_CONTEXTS = {
  bare: (registerTool) => ({ registerTool }),
  noPrototype: (registerTool) => Object.assign(Object.create(null), { registerTool }),
  frozen: (registerTool) => Object.freeze({ registerTool }),
  throwing(registerTool) {
    const fail = () => {
      throw Error("unsupported");
    };
    return { registerTool, unregisterTool: fail, listTools: fail };
  },
  oddList: (registerTool) => ({ registerTool, getTools: () => null }),
  ownerless: (registerTool) => ({
    registerTool,
    getTools: async () => [{ name: "unknown", description: "d" }],
  }),
  older: (registerTool, kept) => ({
    registerTool,
    unregisterTool: (name) => kept.delete(name),
    listTools: () => [{ name: "theirs", description: "d" }],
    callTool: ({ name }) => name,
  }),
};

export async function useMinimalContexts(slot) {
  const seen = {};
  for (const [name, create] of Object.entries(MINIMAL_CONTEXTS)) {
    const kept = new Map();
    const value = create((tool) => void kept.set(tool.name, tool), kept);
    Object.defineProperty(window[slot], "modelContext", { value, configurable: true });
    WebMCP.initializeWebModelContext();
    mc.waitForToolsUntil(Promise.resolve());
    await mc.registerTool(tool("t"));
    const client = await connect();
    const listed = await client.names();
    seen[name] = [
      await kept.get("t").execute({}),
      ...(await Promise.all(listed.map((each) => client.text(each)))),
    ];
    if (!value.getTools) seen[name].push(await mc.executeTool((await mc.getTools())[0]));
    mc.unregisterTool("t");
    seen[name].push(kept.size);
    WebMCP.cleanupWebModelContext();
    delete navigator.modelContext;
    await drained();
  }
  return seen;
}

export async function refuseWithoutPython() {
  const context = document.modelContext;
  await context.registerTool(tool("t"));
  const [listed] = await context.getTools();
  const { window: _, ...rest } = listed;
  const inert = document.implementation.createHTMLDocument().modelContext;
  const failures = [
    () => context.executeTool({ ...listed, origin: "null" }),
    () => context.executeTool({ ...listed, origin: "not a url" }),
    () => context.executeTool(listed, {}, { signal: AbortSignal.abort() }),
    () => inert.getTools(),
    () => inert.registerTool(tool("u")),
  ];
  const errors = await Promise.all(failures.map(failure));
  return [errors.map((error) => error.split(":")[0]), JSON.stringify(rest).includes("source")];
}
