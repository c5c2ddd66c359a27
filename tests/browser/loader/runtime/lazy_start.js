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
