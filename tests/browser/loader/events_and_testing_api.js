// The parts of test_events_and_testing_api.py that run in the page.

export async function handleToolcall() {
  const events = [],
    ran = [];
  for (const name of ["plain", "value", "promise", "refused", "unprevented"])
    mc.registerTool(
      tool(name, () => {
        ran.push(name);
        return "executed";
      }),
    );
  mc.addEventListener("toolcall", (event) => {
    events.push([event.name, event.arguments, ran.includes(event.name)]);
    if (event.name === "plain") return;
    if (event.name !== "unprevented") event.preventDefault();
    const answer = { content: [{ type: "text", text: "answered" }] };
    if (event.name !== "refused")
      event.respondWith(event.name === "promise" ? drained().then(() => answer) : answer);
  });
  const client = await connect(),
    texts = [];
  for (const name of [...(await client.names()), "unregistered"])
    texts.push(await client.text(name, { n: 1 }));
  return [texts, events, ran];
}

export async function countChangeEvents() {
  const counts = [0, 0, 0],
    seen = [],
    stop = new AbortController();
  mc.addEventListener("toolschanged", () => counts[0]++);
  document.modelContext.addEventListener("toolschanged", () => counts[1]++, stop);
  testing.registerToolsChangedCallback(() => counts[2]++);
  for (const change of [
    () => mc.registerTool(tool("a")),
    () => mc.provideContext({ tools: [tool("b"), tool("c")] }),
    () => mc.unregisterTool("b"),
    () => mc.clearContext(),
  ]) {
    change();
    await Promise.all([mc, testing, document.modelContext].map((target) => once(target, "toolchange")));
    seen.push(counts.join());
  }
  stop.abort();
  return seen;
}

export async function useTestingApi() {
  mc.registerTool(tool("t", ({ n }) => ({ n }), { inputSchema: { properties: { n: { type: "number" } } } }));
  return [
    testing.listTools(),
    names(testing.getRegisteredTools()),
    await testing.executeTool("t", '{"n": 1}'),
    [await failure(() => testing.executeTool("u", "{}")), await failure(() => testing.executeTool("t", "{"))],
  ];
}

export async function useMocksAndHistory() {
  mc.provideContext({ tools: [tool("a"), tool("b")] });
  const mock = (name) => testing.setMockToolResponse(name, { content: [{ type: "text", text: "mock" }] });
  const seen = [testing.getToolCalls()],
    before = Date.now();
  mock("a");
  mock("b");
  const results = [await mc.callTool({ name: "a", arguments: { n: 1 } })];
  results.push(JSON.parse(await testing.executeTool("a", '{"n": 2}')));
  const [listed] = await document.modelContext.getTools();
  results.push(JSON.parse(await document.modelContext.executeTool(listed, { n: 3 })));
  const client = await connect(),
    both = async () => `${await client.text("a")} ${await client.text("b")}`;
  results.push(await client.callTool({ name: "a", arguments: { n: 4 } }));
  seen.push(results.map((result) => result.content[0].text).join());
  const isRecent = (time) => time >= before - 1 && time <= Date.now() + 1;
  seen.push(
    testing
      .getToolCalls()
      .map((c) => c.toolName + c.arguments.n + isRecent(c.timestamp))
      .join(),
  );
  testing.clearToolCalls();
  seen.push(testing.getToolCalls());
  testing.clearMockToolResponse("a");
  seen.push(await both());
  testing.clearAllMockToolResponses();
  seen.push(await both());
  mock("a");
  testing.reset();
  seen.push(testing.getToolCalls(), await both());
  return seen;
}
