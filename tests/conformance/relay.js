// Passes messages between adapter.py and the page's tab transport.

const envelope = { channel: "mcp-default", type: "mcp", direction: "client-to-server" };
let sent = Promise.resolve();
addEventListener("message", ({ data }) => {
  if (data.direction === "server-to-client" && data.payload.jsonrpc)
    sent = sent.then(() => fetch("/from-page", { method: "POST", body: JSON.stringify(data.payload) }));
});
(async () => {
  for (;;) postMessage({ ...envelope, payload: await (await fetch("/to-page")).json() });
})();
