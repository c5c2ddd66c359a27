// Globals for every page. The pages are the same for both runtimes, and use only what both offer.

Object.assign(window, {
  textResult: (text) => ({ content: [{ type: "text", text }] }),

  echoTool: (name, fields = 1) => ({
    name,
    description: "Give the first field back",
    inputSchema: {
      type: "object",
      properties: Object.fromEntries(Array.from({ length: fields }, (_, n) => [`f${n}`, { type: "string" }])),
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

  expect(found, wanted) {
    if (found !== wanted) throw Error(`Got ${found}, not ${wanted}`);
  },

  async meanTime(times, work) {
    const start = performance.now();
    for (let n = 0; n < times; n++) await work();
    return (performance.now() - start) / times;
  },
});
