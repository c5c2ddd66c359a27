// The end of an MCP connection that lives in the page. Playwright evaluates this function once for each
// document and keeps the result by handle, so the page gains no global, and a message meant for one
// document can never reach the next. Messages cross to and from Python as JSON text.
({ prefix, channel: chosen }) => {
  const inbox = [];
  const nativeCalls = new Map();
  const waiters = [];
  let hasTabServer = false;

  const channel = () =>
    chosen ??
    window.__mcpBridge?.server?.channel ??
    window.__webModelContextOptions?.transport?.tabServer?.channelId ??
    "mcp-default";

  const post = (payload) =>
    window.postMessage({ channel: channel(), type: "mcp", direction: "client-to-server", payload }, "*");

  function wake() {
    for (const resolve of waiters.splice(0)) resolve();
  }

  function deliver(message) {
    inbox.push(JSON.stringify(message));
    wake();
  }

  const notify = (method) => deliver({ jsonrpc: "2.0", method });

  window.addEventListener("message", ({ source, data }) => {
    if (source !== window || data?.type !== "mcp" || data.channel !== channel()) return;
    const { direction, payload } = data;
    if (direction !== "server-to-client") return;
    if (payload === "mcp-server-ready" || payload === "mcp-server-stopped") {
      const isReady = payload === "mcp-server-ready";
      if (isReady === hasTabServer) return;
      hasTabServer = isReady;
      notify(isReady ? "pywebmcp/ready" : "pywebmcp/stopped");
    } else if (payload?.method || String(payload?.id).startsWith(prefix)) {
      // Replies go to every client on the channel: the prefix tells ours from theirs.
      deliver(payload);
    }
  });

  /** Waits until `isDone()`, for at most `ms` not counting the time that Python takes to start. */
  async function until(isDone, ms) {
    let isLate = false;
    let timer;
    const arm = () => {
      const wasStarting = window.__mcpBridge?.server?.state === "starting";
      timer = setTimeout(() => {
        if (wasStarting || window.__mcpBridge?.server?.state === "starting") return arm();
        isLate = true;
        wake();
      }, ms);
    };
    if (ms !== null) arm();
    while (!isDone() && !isLate) await new Promise((resolve) => waiters.push(resolve));
    clearTimeout(timer);
  }

  /** The browser's tools by name. Frames may repeat a name, and then the top window's tool wins. */
  async function nativeTools() {
    const tools = new Map();
    for (const tool of await document.modelContext.getTools()) {
      if (!tools.has(tool.name) || tool.window === window) tools.set(tool.name, tool);
    }
    return tools;
  }

  const textResult = (text) => ({ content: [{ type: "text", text }] });

  /** The browser flattens every result to text, or to null for a form that was submitted. */
  function nativeResult(text) {
    if (text === null) return textResult("The form was submitted.");
    let value;
    try {
      value = JSON.parse(text);
    } catch {
      return textResult(text);
    }
    if (Array.isArray(value?.content) && value.content.every((block) => block?.type)) return value;
    const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
    return isObject ? { ...textResult(text), structuredContent: value } : textResult(text);
  }

  const nativeMethods = {
    initialize: async ({ protocolVersion }) => ({
      result: {
        protocolVersion,
        capabilities: { tools: { listChanged: true } },
        serverInfo: { name: location.hostname, version: "" },
      },
    }),
    "tools/list": async () => ({
      result: {
        tools: [...(await nativeTools()).values()].map((tool) => ({
          name: tool.name,
          title: tool.title || undefined,
          description: tool.description,
          inputSchema: tool.inputSchema ?? { type: "object", properties: {} },
          annotations: tool.annotations,
        })),
      },
    }),
    "tools/call": async ({ name, arguments: input }, signal) => {
      const tool = (await nativeTools()).get(name);
      if (!tool) return { error: { code: -32602, message: `Unknown tool: ${name}` } };
      try {
        return {
          result: nativeResult(await document.modelContext.executeTool(tool, input ?? {}, { signal })),
        };
      } catch (error) {
        return { result: { ...textResult(String(error?.message ?? error)), isError: true } };
      }
    },
  };

  /** Answers as a server would, for a page that has only the browser's own API. */
  async function serveNative({ id, method, params }) {
    if (method === "notifications/cancelled") nativeCalls.get(params.requestId)?.abort();
    if (id === undefined || method === undefined) return;
    const controller = new AbortController();
    nativeCalls.set(id, controller);
    const reply = Object.hasOwn(nativeMethods, method)
      ? await nativeMethods[method](params ?? {}, controller.signal).catch((error) => ({
          error: { code: -32603, message: String(error) },
        }))
      : { error: { code: -32601, message: `The browser's WebMCP API has nothing like ${method}.` } };
    nativeCalls.delete(id);
    if (!controller.signal.aborted) deliver({ jsonrpc: "2.0", id, ...reply });
  }

  function onToolChange() {
    if (!hasTabServer) notify("notifications/tools/list_changed");
  }

  /** Whether a runtime is there that should answer on some channel. */
  const expectsTabServer = () =>
    window.__mcpBridge?.server?.state
      ? window.__mcpBridge.server.channel !== undefined
      : Boolean(
          window.__mcpBridge || (navigator.modelContext ?? document.modelContext)?.__isBrowserMcpServer,
        );

  return {
    /** Finds who answers: "tab", "native", "silent" (a runtime that does not), or "absent". */
    async connect(ms) {
      if (hasTabServer) return "tab";
      post("mcp-check-ready");
      // Messages arrive in order, so a server that is listening has answered after two round trips.
      for (let trip = 0; trip < 2; trip++) {
        await new Promise((resolve) => {
          const mark = `${prefix}${Math.random()}`;
          window.addEventListener("message", function heard({ data }) {
            if (data?.pywebmcp !== mark) return;
            window.removeEventListener("message", heard);
            resolve();
          });
          window.postMessage({ pywebmcp: mark }, "*");
        });
      }
      const hasNative = () => typeof document.modelContext?.getTools === "function";
      if (expectsTabServer() || !hasNative()) await until(() => hasTabServer, ms);
      if (hasTabServer) return "tab";
      if (expectsTabServer()) return "silent";
      if (!hasNative()) return "absent";
      document.modelContext.addEventListener("toolchange", onToolChange);
      return "native";
    },

    send(text) {
      const message = JSON.parse(text);
      if (hasTabServer && !nativeCalls.has(message.params?.requestId)) post(message);
      else serveNative(message);
    },

    /** What has arrived, oldest first. */
    drain: () => inbox.splice(0),

    /** The same, after waiting for something: for at most `ms`, or without limit if that is null. */
    async receive(ms) {
      await until(() => inbox.length > 0, ms);
      return inbox.splice(0);
    },
  };
};
