// A small MCP client on the tab transport. It reaches the page only by postMessage, as any client does.

const ENVELOPE = { channel: "mcp-default", type: "mcp" };

/**
 * @param {(direction: "sent" | "received", message: any) => void} observe Called with every message on the channel.
 */
export function createClient(observe) {
  /** @type {Map<string, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
  const pending = new Map();
  /** @type {(value?: unknown) => void} */
  let onReady = () => {};

  /** @param {unknown} payload */
  const post = (payload) =>
    postMessage({ ...ENVELOPE, direction: "client-to-server", payload }, location.origin);

  addEventListener("message", ({ source, data }) => {
    if (source !== window || data?.type !== ENVELOPE.type || data.channel !== ENVELOPE.channel) return;
    const { direction, payload } = data;
    observe(direction === "client-to-server" ? "sent" : "received", payload);
    if (direction !== "server-to-client") return;
    if (payload === "mcp-server-ready") onReady();
    const waiter = pending.get(payload?.id);
    pending.delete(payload?.id);
    if (payload?.error) waiter?.reject(new Error(payload.error.message));
    else waiter?.resolve(payload.result);
  });

  /**
   * @param {string} method
   * @param {object} [params]
   * @returns {Promise<any>}
   */
  function request(method, params = {}) {
    // Every client on the channel sees every reply, so ids must be unique across clients.
    const id = crypto.randomUUID().slice(0, 8);
    post({ jsonrpc: "2.0", id, method, params });
    return new Promise((resolve, reject) => pending.set(id, { resolve, reject }));
  }

  async function connect() {
    await new Promise((resolve) => {
      onReady = resolve;
      post("mcp-check-ready");
    });
    const clientInfo = { name: "inspector", version: "1" };
    await request("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo });
    post({ jsonrpc: "2.0", method: "notifications/initialized" });
  }

  return { connect, request };
}
