// Calls every tool in this page and in the one at `window.childUrl`, and posts the results to /report.

async function callTools(client) {
  const refused = await client.callTool({ name: "shout", arguments: { text: "1" } });
  return [
    (await client.names()).sort().join(),
    await client.text("shout", { text: "é" }),
    refused.isError,
    await client.text("double", { n: 4 }),
    await client.text("form", { a: "filled" }),
    await client.text("scope", {}),
  ];
}
async function callBothPages() {
  const asleep = __mcpBridge.server.state,
    tab = await callTools(await connect({ kind: "modern" }));
  return { asleep, tab, iframe: await callTools(await connect({ iframe: await frame(window.childUrl) })) };
}
callBothPages()
  .catch(String)
  .then((report) => fetch("/report", { method: "POST", body: JSON.stringify(report) }));
