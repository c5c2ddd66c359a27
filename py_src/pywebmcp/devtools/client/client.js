/**
 * The in-page half of the MCP client. Playwright evaluates this function once for each document and keeps a
 * handle to the result. So the page gets no new global, and a message for one document cannot reach the next.
 * Messages pass to and from Python as JSON text.
 *
 * @param {{ idPrefix: string, channel: string | null, errorCodes: Record<string, number>, formSent: string }} options
 */
({ idPrefix, channel: configuredChannel, errorCodes, formSent }) => {
  const inbox = [];
  const nativeCalls = new Map();
  let wakeReceiver = () => {};
  // A first "ready" that answers `findServer` is its result, and not news.
  let isFinding = false;
  let hasStopped = false;
  let hasTabServer = false;
  let hasFiredBeforeUnload = false;
  // Tools often answer first and navigate from a timer. This covers one of 50 ms.
  const LATE_NAVIGATION_MS = 50;

  const channel = () =>
    configuredChannel ??
    window.__mcpBridge?.server?.channel ??
    window.__webModelContextOptions?.transport?.tabServer?.channelId ??
    "mcp-default";

  const post = (payload) =>
    window.postMessage({ channel: channel(), type: "mcp", direction: "client-to-server", payload }, "*");

  function deliver(message) {
    try {
      inbox.push(JSON.stringify(message));
    } catch (cause) {
      // `postMessage` carries values that JSON does not, such as a BigInt or a cycle.
      if (message.method) return;
      const error = { code: errorCodes.internalError, message: `The page's answer is not JSON: ${cause}` };
      inbox.push(JSON.stringify({ jsonrpc: "2.0", id: String(message.id), error }));
    }
    wakeReceiver();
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
      if (!isReady) notify("pywebmcp/stopped");
      else if (!isFinding || hasStopped) notify("pywebmcp/ready");
      hasStopped = !isReady;
    } else if (payload?.method || String(payload?.id).startsWith(idPrefix)) {
      // Every client on the channel receives every response. The id's prefix identifies ours.
      deliver(payload);
    }
  });

  window.addEventListener("beforeunload", () => {
    hasFiredBeforeUnload = true;
  });

  /** Prefers `postTask`, which a test's fake clock does not stop. */
  const sleep = (ms) =>
    window.scheduler?.postTask?.(() => {}, { delay: ms }) ??
    new Promise((resolve) => setTimeout(resolve, ms));

  /**
   * The browser's tools by name. Frames may repeat a name, and then the top window's tool wins.
   * A tool whose owner is unknown is left out: the draft's `source` is null once its document is gone.
   */
  async function nativeTools() {
    const tools = new Map();
    for (const tool of await document.modelContext.getTools()) {
      const owner = tool.source ?? tool.window;
      if (owner && (owner === window || !tools.has(tool.name))) tools.set(tool.name, tool);
    }
    return tools;
  }

  /** The draft's tools have `source` where Chromium 156's have `window`. Our polyfill's have both. */
  const followsDraft = (tool) => !("window" in tool);

  /** Calls a tool. The draft returns a text result as a JSON string, which this unquotes. */
  async function executeNative(tool, input, signal) {
    const text = await document.modelContext.executeTool(tool, input, { signal });
    return followsDraft(tool) && text?.startsWith('"') ? JSON.parse(text) : text;
  }

  const textResult = (text) => ({ content: [{ type: "text", text }] });

  /** Rebuilds an MCP result. The browser returns only text, or null for a form that was submitted. */
  function nativeResult(text) {
    if (text === null) return textResult(formSent);
    let value;
    try {
      value = JSON.parse(text);
    } catch {
      return textResult(text);
    }
    if (Array.isArray(value?.content) && value.content.every((block) => block?.type)) return value;
    const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
    // Parsing may have rounded a large integer, which is exact in the text.
    const isExact = !/[:,[]\s*-?\d{16}/.test(text) || JSON.stringify(value) === text;
    return isObject && isExact ? { ...textResult(text), structuredContent: value } : textResult(text);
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
          outputSchema: tool.outputSchema ?? undefined,
          annotations: tool.annotations ?? undefined,
        })),
      },
    }),
    "tools/call": async ({ name, arguments: input }, signal) => {
      const tool = (await nativeTools()).get(name);
      const unknownTool = { error: { code: errorCodes.invalidParams, message: `Unknown tool: ${name}` } };
      if (!tool) return unknownTool;
      try {
        return { result: nativeResult(await executeNative(tool, input ?? {}, signal)) };
      } catch (error) {
        // The tool was unregistered after it was listed, so it did not run.
        if (followsDraft(tool) && error?.name === "NotFoundError") return unknownTool;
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
          error: { code: errorCodes.internalError, message: String(error) },
        }))
      : {
          error: {
            code: errorCodes.methodNotFound,
            message: `The browser's WebMCP API does not support ${method}.`,
          },
        };
    nativeCalls.delete(id);
    if (!controller.signal.aborted) deliver({ jsonrpc: "2.0", id, ...reply });
  }

  /** Resolves once the messages already posted to this window have been dispatched. */
  function messageRoundTrip() {
    return new Promise((resolve) => {
      const marker = `${idPrefix}${Math.random()}`;
      window.addEventListener("message", function onMessage({ data }) {
        if (data?.pywebmcp !== marker) return;
        window.removeEventListener("message", onMessage);
        resolve();
      });
      window.postMessage({ pywebmcp: marker }, "*");
    });
  }

  function onToolChange() {
    if (!hasTabServer) notify("notifications/tools/list_changed");
  }

  /** Whether the page has a runtime whose tab server should answer, on this channel or another. */
  const expectsTabServer = () =>
    window.__mcpBridge?.server?.state
      ? window.__mcpBridge.server.channel !== undefined
      : Boolean(
          window.__mcpBridge || (navigator.modelContext ?? document.modelContext)?.__isBrowserMcpServer,
        );

  return {
    /** Returns "tab", "native", "unresponsive" (a runtime that has not answered yet) or "absent". */
    async findServer() {
      if (hasTabServer) return "tab";
      isFinding = true;
      post("mcp-check-ready");
      // Messages arrive in order, so a server that is listening has answered after two round trips.
      await messageRoundTrip();
      await messageRoundTrip();
      isFinding = false;
      if (hasTabServer) return "tab";
      if (expectsTabServer()) return "unresponsive";
      if (typeof document.modelContext?.getTools !== "function") return "absent";
      document.modelContext.addEventListener("toolchange", onToolChange);
      return "native";
    },

    send(text) {
      const message = JSON.parse(text);
      if (message.method === "tools/call") hasFiredBeforeUnload = false;
      if (hasTabServer && !nativeCalls.has(message.params?.requestId)) post(message);
      else serveNative(message);
    },

    isStarting: () =>
      window.__mcpBridge?.server?.state === "starting" || !!window.__pywebmcp?.isToolHostStarting?.(),

    /** Whether the page has begun to leave since the last call was sent, or does so in a moment. */
    async isLeaving() {
      if (!hasFiredBeforeUnload) await sleep(LATE_NAVIGATION_MS);
      // A form that the timer submitted navigates in a task of its own.
      if (!hasFiredBeforeUnload) await sleep(5);
      return hasFiredBeforeUnload;
    },

    /** Waits for a message, then removes and returns all that were received, oldest first. */
    async receive() {
      if (inbox.length === 0) {
        await new Promise((resolve) => {
          wakeReceiver = resolve;
        });
      }
      return inbox.splice(0);
    },
  };
};
