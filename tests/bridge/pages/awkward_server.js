// A tab server that sends what our own runtime would refuse to.
const half = "cut 😀".slice(0, 5);
const reply = (payload) =>
  postMessage({ channel: "mcp-default", type: "mcp", direction: "server-to-client", payload }, "*");
const nested = (levels) => (levels ? { a: nested(levels - 1) } : 1);
const answers = {
  half: { result: { content: [{ type: "text", text: half }], structuredContent: { [half]: Number.NaN } } },
  error: { error: { code: 1, message: half } },
  bigint: { result: { content: [], structuredContent: { count: 1n } } },
  deep: { result: { content: [], structuredContent: nested(400) } },
};

addEventListener("message", ({ data: { direction, payload } }) => {
  if (direction !== "client-to-server") return;
  if (payload === "mcp-check-ready") return reply("mcp-server-ready");
  const { id, method, params } = payload;
  if (method === "initialize") reply({ id, result: { capabilities: {} } });
  if (method === "tools/list") {
    const tool = (name) => ({ name, title: half, description: half, inputSchema: { type: "object" } });
    reply({ id, result: { tools: [...Object.keys(answers), half].map(tool) } });
  }
  if (method !== "tools/call") return;
  const progressToken = params._meta?.progressToken;
  for (const value of [1, Number.NaN, half, {}]) {
    reply({ method: "notifications/progress", params: { progressToken, progress: value, message: half } });
    reply({ method: "notifications/message", params: { level: value === 1 ? "error" : value, data: half } });
  }
  reply({ id, ...answers[params.name] });
});
