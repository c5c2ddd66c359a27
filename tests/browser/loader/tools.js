// The parts of test_tools.py that run in the page.

export async function registerAndRemove() {
  const seen = [],
    record = () => seen.push(names(mc.listTools()).join());
  const first = mc.registerTool(tool("a"));
  mc.provideContext({ tools: [tool("b"), tool("c", undefined, { inputSchema: {} })] });
  record();
  const handle = mc.registerTool(tool("a"));
  first.unregister();
  record();
  handle.unregister();
  mc.unregisterTool("b");
  mc.unregisterTool("unknown");
  record();
  const stop = new AbortController();
  await mc.registerTool(tool("d"), { signal: stop.signal });
  record();
  stop.abort();
  record();
  const client = await connect();
  const { tools } = await client.listTools();
  mc.clearContext();
  return [seen, tools, await client.names()];
}

export async function registerBadTools() {
  mc.registerTool(tool("kept"));
  const thrown = (work) => {
    try {
      work();
    } catch (error) {
      return `${error.name}: ${error.message}`;
    }
  };
  const bad = [{}, { name: "x", description: "d" }, tool("kept"), tool("a b")];
  // document.modelContext rejects a duplicate, where navigator.modelContext throws.
  const duplicate = document.modelContext.registerTool(tool("kept"));
  return [
    ...bad.map((descriptor) => thrown(() => mc.registerTool(descriptor))),
    thrown(() => mc.registerTool(tool("x", undefined, { inputSchema: "{}" }))),
    thrown(() => mc.provideContext({ tools: [tool("new"), tool("new")] })),
    await failure(() => duplicate),
    names(mc.listTools()),
  ];
}

export async function callWithBadArguments() {
  const properties = {
    id: { type: "string", pattern: "^[a-z]+$", format: "email" },
    count: { type: "integer", default: 1 },
  };
  const inputSchema = { type: "object", properties, required: ["id"] };
  mc.registerTool(tool("t", (args) => JSON.stringify(args), { inputSchema }));
  const calls = [{ id: "a", extra: 1 }, {}, { id: "A" }, { id: "a", count: 1.5 }];
  const results = await Promise.all(calls.map((args) => mc.callTool({ name: "t", arguments: args })));
  return [
    results.map((r) => [r.isError, r.content[0].text]),
    await failure(() => mc.callTool({ name: "u" })),
  ];
}

export async function returnStructuredContent() {
  const outputSchema = { type: "object", properties: { n: { type: "number" } }, required: ["n"] };
  mc.registerTool(tool("t", ({ give }) => give, { outputSchema }));
  mc.registerTool(tool("list", () => [1], { outputSchema: { type: "array" } }));
  const seen = [];
  for (const kind of ["v1", "modern"]) {
    const client = await connect({ kind });
    await client.listTools();
    seen.push((await client.callTool({ name: "list" })).structuredContent);
    await client.close();
  }
  const client = await connect();
  for (const give of [{ n: 1 }, { n: "1" }, { content: [] }]) seen.push(await client.text("t", { give }));
  return seen;
}

export async function listMalformedTools() {
  const more = {
    type: { inputSchema: { type: 5 } },
    root: { inputSchema: { type: "string" } },
    remote: { inputSchema: { properties: { a: { $ref: `${location.origin}/schema.json` } } } },
    hints: { annotations: { readOnlyHint: "yes", title: 1 }, title: null, outputSchema: { type: 5 } },
    loose: { inputSchema: { properties: { a: true, b: { type: "string", required: true } } } },
  };
  for (const name in more) mc.registerTool(tool(name, undefined, more[name]));
  const client = await connect();
  await client.names();
  return (await client.listTools()).tools.map(({ name, annotations }) => [name, annotations]);
}

export async function cancelCalls() {
  let started = deferred();
  mc.registerTool(
    tool("slow", (_, { signal }) => {
      started.resolve(signal);
      return deferred().promise;
    }),
  );
  mc.registerTool(tool("quick", (_, client) => client.requestUserInteraction(() => "agreed")));
  const client = await connect(),
    seen = [];
  for (const call of [
    (options) => mc.callTool({ name: "slow" }, options),
    (options) => testing.executeTool("slow", "{}", options),
    (options) => client.callTool({ name: "slow" }, undefined, options),
  ]) {
    started = deferred();
    const stop = new AbortController(),
      ended = failure(() => call({ signal: stop.signal }));
    const aborted = once(await started.promise, "abort");
    seen.push(await client.text("quick"));
    stop.abort(Error("enough"));
    await aborted;
    seen.push((await ended).includes("enough"));
  }
  return seen;
}

export async function listWhileWaitingForTools() {
  const config = deferred(),
    client = wire();
  document.modelContext.waitForToolsUntil(config.promise.then(() => mc.registerTool(tool("late"))));
  mc.waitForToolsUntil(Promise.reject(Error("A failure counts as settled")));
  const list = client.request("tools/list");
  await client.request("ping");
  config.resolve();
  return names((await list).result.tools);
}
