// An MCP client of one backend, in whichever revision that speaks.

/** @import { RequestOptions } from "../mcp-client/client.js" */
/** @import { Backend } from "../types.js" */

import { McpClient } from "../mcp-client/client.js";
import { exchange, HttpError } from "./http.js";

const MODERN = "2026-07-28";
const CLIENT_INFO = { name: "pywebmcp", version: VERSION };
const MODERN_META = {
  "io.modelcontextprotocol/protocolVersion": MODERN,
  "io.modelcontextprotocol/clientCapabilities": {},
  "io.modelcontextprotocol/clientInfo": CLIENT_INFO,
};
const INITIALIZE_PARAMS = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: CLIENT_INFO };

/** @param {any} error */
const mayBeOlderServer = ({ status }) => ![0, 401, 403].includes(status) && !(status >= 500);

export class Connection {
  /** A server is taken to speak the latest revision until it refuses a list. @type {string | undefined} */
  #revision = MODERN;
  /** @type {string | null} */
  #sessionId = null;
  #isNegotiated = false;
  /** The input schemas of the last list, by tool name. @type {Map<string, unknown>} */
  #schemas = new Map();
  #backend;
  #client = new McpClient((message, signal) => this.#send(message, signal), {
    async onRequest(method) {
      if (method !== "ping") throw Error(`The page does not answer ${method}.`);
      return {};
    },
    // This can only arrive during a call, after which the list is read anyway.
    onListChanged() {},
  });

  /** @param {Backend} backend */
  constructor(backend) {
    this.#backend = backend;
  }

  /** Whether a call can be sent. If not, a list puts that right. */
  get isOpen() {
    return !!this.#revision;
  }

  /**
   * Lists do the negotiating, because they can be repeated and a call cannot.
   * @param {AbortSignal} signal
   */
  async listTools(signal) {
    if (this.isOpen) {
      try {
        return await this.#readPages(signal);
      } catch (error) {
        const isRefusal = !this.#isNegotiated && mayBeOlderServer(error);
        if (signal.aborted || (this.isOpen && !isRefusal)) throw error;
      }
    }
    await this.#initialize(signal);
    return this.#readPages(signal);
  }

  /**
   * @param {string} name
   * @param {unknown} args
   * @param {RequestOptions} options
   */
  callTool(name, args, options) {
    return this.#client.request("tools/call", { name, arguments: args }, options);
  }

  async close() {
    if (!this.#sessionId) return;
    const headers = await this.#headers({});
    await fetch(this.#backend.url, { method: "DELETE", headers, redirect: "manual" });
  }

  /** @param {AbortSignal} signal */
  async #initialize(signal) {
    this.#revision = undefined;
    try {
      const { protocolVersion } = await this.#client.request("initialize", INITIALIZE_PARAMS, { signal });
      this.#revision = protocolVersion;
      await this.#send({ jsonrpc: "2.0", method: "notifications/initialized" }, signal);
    } catch (error) {
      // The server may only have been down, so the next list begins afresh.
      this.#revision = this.#isNegotiated ? undefined : MODERN;
      this.#sessionId = null;
      throw error;
    }
  }

  /** @param {AbortSignal} signal */
  async #readPages(signal) {
    /** @type {any[]} */
    const tools = [];
    let cursor;
    do {
      const result = await this.#client.request("tools/list", { cursor }, { signal });
      // An older server may answer without a handshake, and then refuse a call.
      const isComplete = this.#revision !== MODERN || result?.resultType;
      if (!Array.isArray(result?.tools) || !isComplete) throw new HttpError("sent no list of tools.", 200);
      tools.push(...result.tools);
      cursor = result.nextCursor ?? undefined;
    } while (cursor !== undefined);
    this.#isNegotiated = true;
    this.#schemas = new Map(tools.map((tool) => [tool?.name, tool?.inputSchema]));
    return tools;
  }

  /**
   * @param {any} message
   * @param {AbortSignal} [signal]
   */
  async #send(message, signal) {
    const { id, method, params } = message;
    const isRequest = method && id !== undefined;
    const isModern = this.#revision === MODERN;
    // In that revision, aborting the request is the cancellation.
    if (isModern && !isRequest) return;
    const meta = isModern && { params: { ...params, _meta: { ...params._meta, ...MODERN_META } } };
    const headers = await this.#headers(message);
    const init = { headers, signal, body: JSON.stringify({ ...message, ...meta }) };
    const replies = exchange(this.#backend.url, init, (response) => {
      if (method === "initialize") this.#sessionId = response.headers.get("mcp-session-id");
    });
    try {
      for await (const reply of replies) {
        this.#client.receive(reply ?? {});
        if (reply?.id === id && !reply.method) return;
      }
    } catch (error) {
      const sessionId = headers.get("mcp-session-id");
      if (!(sessionId && error instanceof HttpError && error.status === 404)) throw error;
      if (sessionId === this.#sessionId) [this.#sessionId, this.#revision] = [null, undefined];
      throw new HttpError("had ended its session, and did not run the request. Send it again.", 404);
    }
    if (isRequest) throw new HttpError("ended its reply without an MCP answer.", 200);
  }

  /** @param {any} message */
  async #headers({ method, params }) {
    const given = this.#backend.headers;
    const headers = new Headers(await (typeof given === "function" ? given() : given));
    const isModern = this.#revision === MODERN;
    const own = [
      ["content-type", "application/json"],
      ["accept", "application/json, text/event-stream"],
      ["mcp-protocol-version", this.#revision],
      ["mcp-session-id", this.#sessionId],
      ["mcp-method", isModern && method],
      ["mcp-name", isModern && params?.name],
    ].filter(([, value]) => value);
    if (isModern) own.push(...parameterHeaders(this.#schemas.get(params?.name), params?.arguments));
    for (const [name, value] of own) headers.set(name, value);
    return headers;
  }
}

/**
 * The arguments that a schema asks, with `x-mcp-header`, to have repeated as headers.
 * @param {any} schema
 * @param {any} value
 * @returns {string[][]}
 */
function parameterHeaders(schema, value) {
  if (value == null) return [];
  const name = schema?.["x-mcp-header"];
  if (name) return [[`mcp-param-${name}`, encodeHeader(`${value}`)]];
  return Object.entries(schema?.properties ?? {}).flatMap(([key, each]) =>
    parameterHeaders(each, value[key]),
  );
}

/** @param {string} text */
function encodeHeader(text) {
  if (!/[^ -~]|^ | $|^=\?base64\?/.test(text)) return text;
  return `=?base64?${btoa(String.fromCharCode(...new TextEncoder().encode(text)))}?=`;
}
