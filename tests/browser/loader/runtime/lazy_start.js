// The parts of test_lazy_start.py that run in the page.

export async function registerListenAndList() {
  mc.addEventListener("toolschanged", () => {});
  testing.registerToolsChangedCallback(() => {});
  await mc.registerTool(tool("one"));
  await document.modelContext.registerTool(tool("two"));
  mc.registerResource({ uri: "app://notes", name: "notes", read() {} });
  mc.registerPrompt({ name: "greet", get() {} });
  mc.unregisterTool("one");
  testing.setMockToolResponse("two", "mocked");
  testing.reset();
  for (const data of [null, { type: "mcp" }, { channel: "mcp-default" }]) postMessage(data, "*");
  await drained();
  const lists = [mc.listTools(), testing.listTools(), await document.modelContext.getTools()];
  return [...lists, mc.listResources(), mc.listPrompts()].map(names).concat(__mcpBridge.server.state);
}

export async function useOfficialClient(options) {
  const before = [mc, testing, document.modelContext];
  const client = await connect(options);
  if (options.kind === "modern") await client.listen({ toolsListChanged: true });
  const seen = [await client.names(), await client.text("add", { by: 2 })];
  const changed = client.next("tools/list_changed");
  mc.registerTool(tool("late"));
  await changed;
  const same = [mc, testing, document.modelContext].every((object, i) => object === before[i]);
  return [...seen, await client.names(), same, client.getNegotiatedProtocolVersion?.()];
}

export async function callUntilServing() {
  const client = wire(),
    answers = [],
    states = new Set();
  do {
    states.add(__mcpBridge.server.state);
    if (answers.length < 500) answers.push(client.call("add", { by: 1 }));
    await drained();
  } while (__mcpBridge.server.state !== "serving");
  return [(await Promise.all(answers)).map(({ result }) => result.content[0].text), [...states]];
}

export async function executeAndMock() {
  const context = document.modelContext;
  mc.registerTool(tool("echo", (args) => args));
  mc.registerTool(tool("fails", () => Promise.reject(Error("why"))));
  const [echo, fails] = await context.getTools();
  const results = [await context.executeTool(echo, { n: 1 }), await context.executeTool(echo, '{"n": 2}')];
  testing.setMockToolResponse("echo", "mocked");
  results.push(await context.executeTool(echo, { n: 3 }), await failure(() => context.executeTool(fails)));
  const history = testing.getToolCalls().map((call) => [call.toolName, call.arguments]);
  return [results, history, __mcpBridge.server.state];
}

/** Returns the history of calls that go through Python and past it in turn. */
export async function alternateRoutes() {
  mc.registerTool(tool("t"));
  const [listed] = await document.modelContext.getTools();
  for (let n = 0; n < 6; n++) await mc.executeTool(n % 2 ? "t" : listed, { n });
  return testing.getToolCalls().map((call) => call.arguments.n);
}

export async function executeWhenListed() {
  const context = document.modelContext;
  await WebMCP.start();
  const [listed] = await context.getTools();
  await context.executeTool(listed, {});
}
