// Globals for the tests' JavaScript. biome.json declares them.
Object.assign(window, {
  tool: (name, execute = () => name, more = {}) => ({
    name,
    description: `The ${name} tool`,
    execute,
    ...more,
  }),
  names: (tools) => tools.map((tool) => tool.name),
  once: (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true })),
  deferred: () => Promise.withResolvers(),

  /** The `_meta` of a request of the 2026 revision. */
  modern: (more) =>
    Object.fromEntries(
      Object.entries({ protocolVersion: "2026-07-28", clientCapabilities: {}, ...more }).map(
        ([key, value]) => [`io.modelcontextprotocol/${key}`, value],
      ),
    ),

  /** Returns "Name: message" of what `work` throws or rejects with. */
  async failure(work) {
    try {
      await work();
    } catch (error) {
      return `${error.name}: ${error.message}`;
    }
    return "no failure";
  },

  /** Resolves once the messages that this window has posted to itself so far have arrived. */
  drained: () =>
    new Promise((resolve) => {
      const mark = Math.random();
      addEventListener("message", ({ data }) => data === mark && resolve());
      postMessage(mark, "*");
    }),

  async frame(src, attributes = {}) {
    const iframe = Object.assign(document.createElement("iframe"), { src }, attributes);
    document.body.append(iframe);
    await once(iframe, "load");
    return iframe;
  },

  /** A raw JSON-RPC client, for what the official ones would not send. `received` lists what arrives. */
  wire(target = window, channel = target === window ? "mcp-default" : "mcp-iframe") {
    const received = [];
    const waiting = new Set();
    let ids = 0;
    addEventListener("message", ({ data }) => {
      if (data?.channel !== channel || data.direction !== "server-to-client") return;
      received.push(data.payload);
      for (const waiter of waiting) waiter(data.payload);
    });
    const send = (payload) =>
      target.postMessage({ channel, type: "mcp", direction: "client-to-server", payload }, "*");
    const next = (test) =>
      new Promise((resolve) => {
        const waiter = (payload) => test(payload) && waiting.delete(waiter) && resolve(payload);
        waiting.add(waiter);
      });
    const prefix = Math.random();
    const request = (method, params, id = `${prefix}-${++ids}`) => {
      send({ jsonrpc: "2.0", id, method, params });
      return next((payload) => payload.id === id);
    };
    const call = (name, args, id) => request("tools/call", { name, arguments: args }, id);
    return { received, send, next, request, call };
  },
});
Object.defineProperties(window, {
  mc: { get: () => navigator.modelContext },
  testing: { get: () => navigator.modelContextTesting },
});
