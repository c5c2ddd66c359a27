// The parts of test_options.py that run in the page.

export async function useCustomTransport() {
  const [clientSide, serverSide] = linkedTransports(),
    closed = deferred(),
    tab = wire();
  WebMCP.cleanupWebModelContext();
  WebMCP.initializeWebModelContext({ transport: { create: () => serverSide } });
  mc.registerTool(tool("t"));
  tab.send({ jsonrpc: "2.0", id: 1, method: "ping" });
  const client = await connect({ transport: clientSide }),
    text = await client.text("t");
  await drained();
  await drained();
  client.onclose = closed.resolve;
  WebMCP.cleanupWebModelContext();
  await closed.promise;
  return [text, tab.received.filter((message) => message.id)];
}

export async function checkReady() {
  const client = wire();
  client.send("mcp-check-ready");
  // The first wait delivers the check, and the second any reply to it.
  await drained();
  await drained();
  // A server replies only once Python has started, so silence alone proves nothing.
  const started = ["starting", "serving"].includes(window.__mcpBridge?.server.state);
  return { received: client.received, started };
}
