// An official TypeScript client starts the bridge, drives the two examples, and prints what it saw.
// Usage: node drive.mjs v1|v2|v2-auto SQLITE_URL COMMAND ARGUMENTS...
const [kind, sqliteUrl, command, ...args] = process.argv.slice(2);

const isV1 = kind === "v1";
const { Client } = await import(
  isV1 ? "@modelcontextprotocol/sdk/client/index.js" : "@modelcontextprotocol/client"
);
const { StdioClientTransport } = await import(
  isV1 ? "@modelcontextprotocol/sdk/client/stdio.js" : "@modelcontextprotocol/client/stdio"
);
const elicitation = isV1
  ? (await import("@modelcontextprotocol/sdk/types.js")).ElicitRequestSchema
  : "elicitation/create";

let sawQuery;
const hasQuery = new Promise((resolve) => (sawQuery = resolve));
const onChanged = (_, tools) => tools?.some(({ name }) => name === "query") && sawQuery();
const client = new Client(
  { name: "test", version: "1" },
  {
    capabilities: { elicitation: {} },
    listChanged: { tools: { onChanged, debounceMs: 0 } },
    ...(kind === "v2-auto" && { versionNegotiation: { mode: "auto" } }),
  },
);
const seen = {};
client.setRequestHandler(elicitation, ({ params }) => {
  seen.question = params.message;
  return { action: "accept", content: {} };
});
await client.connect(new StdioClientTransport({ command, args }));
const call = (name, input) => client.callTool({ name, arguments: input });

seen.revision = client.getNegotiatedProtocolVersion?.();
await client.listTools();
seen.added = (await call("add_todo", { text: "milk" })).structuredContent;
seen.isRefused = (await call("add_todo", { text: 5 })).isError;
seen.resource = (await client.readResource({ uri: "todo://list" })).contents[0].text;
seen.cleared = (await call("clear_todos")).content[0].text;
await call("go", { url: sqliteUrl });
await hasQuery;
await call("open_sample");
seen.rows = (await call("query", { sql: "SELECT count(*) > 0, NULL FROM sales" })).structuredContent.rows;
await client.close();
console.log(JSON.stringify(seen));
