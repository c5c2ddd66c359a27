// The official v1 client on the tab transport, and no other: each client's code adds to a first result.
import { TabClientTransport } from "@mcp-b/transports";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";

window.connect = async () => {
  const client = new Client({ name: "bench", version: "1" });
  client.text = async (name, args) => (await client.callTool({ name, arguments: args })).content[0].text;
  await client.connect(new TabClientTransport({ targetOrigin: location.origin }));
  return client;
};
