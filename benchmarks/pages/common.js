// Globals for every page. The pages are the same for both runtimes, and use only what both offer.

Object.assign(window, {
  textResult: (text) => ({ content: [{ type: "text", text }] }),

  echoTool: (name) => ({
    name,
    description: "Give the first field back",
    inputSchema: {
      type: "object",
      properties: { f0: { type: "string" } },
      required: ["f0"],
    },
    execute: ({ f0 }) => textResult(f0),
  }),

  register: (tools) => Promise.all(tools.map((tool) => document.modelContext.registerTool(tool))),

  /** Register `echo`, unless the tag has a tools file, which declares it. */
  async provideEcho() {
    if (!document.querySelector("[data-webmcp-python]")) await register([echoTool("echo")]);
  },

  async connectAndCall() {
    await provideEcho();
    window.client = await connect();
    expect(await client.text("echo", { f0: "hello" }), "hello");
  },

  async registerAndExecute() {
    await provideEcho();
    const [echo] = await document.modelContext.getTools();
    const result = await document.modelContext.executeTool(echo, '{"f0": "hello"}');
    expect(result.includes("hello"), true);
  },

  /** The bytes of the runtime's files that had arrived by a time. */
  downloadedBefore: (time) =>
    performance
      .getEntriesByType("resource")
      .filter(({ name, responseEnd }) => name.startsWith(`${location.origin}/webmcp/`) && responseEnd < time)
      .reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0),

  expect(found, wanted) {
    if (found !== wanted) throw Error(`Got ${found}, not ${wanted}`);
  },

  async meanTime(times, work) {
    const start = performance.now();
    for (let n = 0; n < times; n++) await work();
    return (performance.now() - start) / times;
  },
});
