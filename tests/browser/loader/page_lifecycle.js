// The parts of test_page_lifecycle.py that run in the page.

export async function reloadDuringCall(framePath) {
  const inner = (await frame(framePath)).contentWindow,
    client = wire(inner);
  const call = client.call("slow", {}, "slow");
  await inner.begun;
  const ready = client.next((payload) => payload === "mcp-server-ready");
  inner.location.reload();
  await Promise.all([call, ready]);
  const after = await client.call("quick");
  return [client.received.filter((message) => message.id === "slow"), after.result.content[0].text];
}

export async function removeFrameDuringCall(framePath, state) {
  const iframe = await frame(framePath),
    inner = iframe.contentWindow;
  let call;
  if (state === "running") {
    call = (await connect({ iframe, transports: 2 })).text("slow");
    await inner.begun;
  } else {
    call = wire(inner)
      .call("slow")
      .then(({ error }) => error.message);
    await inner.drained();
  }
  iframe.remove();
  return call;
}

export async function postUnrelatedMessages() {
  const envelope = {
    channel: "mcp-default",
    type: "mcp",
    direction: "client-to-server",
    payload: "mcp-check-ready",
  };
  for (const key of ["channel", "type", "direction"]) postMessage({ ...envelope, [key]: "other" }, "*");
  for (const data of [undefined, JSON.stringify(envelope), new Blob([])]) postMessage(data, "*");
  await drained();
  return __mcpBridge.server.state;
}
