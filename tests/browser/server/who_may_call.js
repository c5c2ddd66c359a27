// The parts of test_who_may_call.py that run in the page.

export async function pingEachServer() {
  const inner = window.iframe.contentWindow;
  const clients = { tab: inner.wire(), iframe: wire(inner), moved: wire(inner, "moved") };
  for (const client of Object.values(clients)) client.send({ jsonrpc: "2.0", id: 1, method: "ping" });
  for (const host of [window, inner, inner, window]) await host.drained();
  return Object.keys(clients).filter((name) => clients[name].received.some((message) => message.id));
}

export async function sendOneIdTwice() {
  const slow = deferred(),
    client = wire();
  mc.registerTool(tool("t", () => slow.promise));
  await Promise.all([client.call("t", {}, 0), client.call("t", {}, 0)]);
  slow.resolve("private");
  await client.request("ping");
  return client.received.filter((message) => message.id === 0);
}
