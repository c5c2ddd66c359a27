// The official MCP clients on MCP-B's real transports.
import "./no-polyfill.js";
import { IframeParentTransport, TabClientTransport } from "@mcp-b/transports";
import { Client as ClientV2 } from "@modelcontextprotocol/client";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import * as types from "@modelcontextprotocol/sdk/types.js";
import * as older from "transports-2";

const SCHEMAS = {
  "elicitation/create": types.ElicitRequestSchema,
  "sampling/createMessage": types.CreateMessageRequestSchema,
  "roots/list": types.ListRootsRequestSchema,
};

delete window.__webMCPPolyfillOptions;
window.linkedTransports = InMemoryTransport.createLinkedPair;

/** `kind` is "v1", "v2", or "modern" for v2 when it opens with server/discover. */
window.connect = async ({ kind = "v1", iframe, transports, handlers = {}, transport, ...options } = {}) => {
  const capabilities = Object.fromEntries(Object.keys(handlers).map((method) => [method.split("/")[0], {}]));
  const client = new (kind === "v1" ? ClientV1 : ClientV2)(
    { name: "test", version: "1" },
    { capabilities, ...(kind === "modern" && { versionNegotiation: { mode: "auto" } }) },
  );
  for (const [method, handler] of Object.entries(handlers)) {
    client.setRequestHandler(kind === "v1" ? SCHEMAS[method] : method, (request) => handler(request.params));
  }
  const notifications = new EventTarget();
  client.fallbackNotificationHandler = async (notification) =>
    notifications.dispatchEvent(new CustomEvent(notification.method, { detail: notification.params }));
  client.next = (method) =>
    new Promise((resolve) =>
      notifications.addEventListener(`notifications/${method}`, (e) => resolve(e.detail)),
    );
  client.names = async () => (await client.listTools()).tools.map((tool) => tool.name);
  client.text = async (name, args) => (await client.callTool({ name, arguments: args })).content[0].text;
  const classes = transports === 2 ? older : { TabClientTransport, IframeParentTransport };
  const targetOrigin = iframe ? new URL(iframe.src).origin : location.origin;
  const Transport = iframe ? classes.IframeParentTransport : classes.TabClientTransport;
  await client.connect(transport ?? new Transport({ iframe, targetOrigin, ...options }));
  return client;
};
