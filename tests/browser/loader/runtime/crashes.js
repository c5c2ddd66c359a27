// Scenarios for test_crashes.py.

const textOf = (result) => result.content[0].text;

export const call = (name) => mc.callTool({ name }).then(textOf, (error) => error.message);

/** Crash Python while calls of every kind are open, and go on with the same clients. */
export async function crashDuringCalls() {
  const [began, aborted] = [deferred(), deferred()];
  mc.registerTool(
    tool("hang", (_, { signal }) => {
      signal.addEventListener("abort", aborted.resolve);
      began.resolve();
      return deferred().promise;
    }),
  );
  mc.registerTool(tool("ask", async (_, agent) => `${(await agent.listRoots()).roots.length} roots`));
  const raw = wire();
  const client = await connect({ handlers: { "roots/list": () => ({ roots: [] }) } });
  const listening = raw.next(({ method }) => method === "notifications/subscriptions/acknowledged");
  raw.request(
    "subscriptions/listen",
    { notifications: { toolsListChanged: true }, _meta: modern() },
    "listen",
  );
  await listening;
  const before = [await client.text("count"), await client.text("count")];

  const waiting = deferred();
  const open = [
    raw.request("tools/call", { name: "hang", _meta: modern() }, "hang").then(({ result }) => textOf(result)),
    client.callTool({ name: "wait" }, undefined, { onprogress: waiting.resolve }).then(textOf),
    call("wait"),
  ];
  await Promise.all([began.promise, waiting.promise]);
  const errors = await Promise.all([...open, client.text("abort")]);
  await aborted.promise;
  const { state } = __mcpBridge.server;

  // The page's forms were being watched by the interpreter that died.
  document.body.attachShadow({ mode: "open" }).innerHTML =
    '<form toolname="late" tooldescription="Late"></form>';
  const after = [
    await client.text("count"),
    await client.text("ask"),
    (await client.names()).includes("late"),
  ];
  const told = [
    client.next("tools/list_changed"),
    raw.next(({ params }) => params?._meta?.["io.modelcontextprotocol/subscriptionId"] === "listen"),
  ];
  mc.registerTool(tool("new"));
  await Promise.all(told);
  const answered = raw.received.filter((each) => !each.method).map(({ id }) => id);
  return { before, errors, state, after, isAnsweredOnce: new Set(answered).size === answered.length };
}

export async function crashOverCustomTransport() {
  const [near, far] = linkedTransports();
  WebMCP.cleanupWebModelContext();
  WebMCP.initializeWebModelContext({ transport: { create: () => far } });
  const client = await connect({ transport: near });
  return [await client.text("leave"), await client.text("count")];
}
