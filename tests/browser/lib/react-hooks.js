// MCP-B's React hooks of two generations, under StrictMode.
import * as newer from "@mcp-b/react-webmcp";
import { createElement as h, StrictMode } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import * as older from "react-webmcp-2";
import * as bare from "usewebmcp";

const inputSchema = { type: "object", properties: { who: { type: "string" } }, required: ["who"] };

window.mount = (name) => {
  const hooks = { newer, older, bare }[name];
  const execute = ({ who }) => `Hello, ${who}`;
  const get = () => ({ messages: [{ role: "user", content: { type: "text", text: "Ask" } }] });
  const read = (url) => ({ contents: [{ uri: url.href, text: "Notes" }] });
  function App() {
    hooks.useWebMCP({
      name: "greet",
      description: "Greet",
      inputSchema,
      [name === "older" ? "handler" : "execute"]: execute,
    });
    hooks.useWebMCPPrompt?.({ name: "ask", get });
    hooks.useWebMCPResource?.({ uri: "app://notes", name: "notes", read });
    return null;
  }
  const root = createRoot(document.createElement("div"));
  flushSync(() => root.render(h(StrictMode, null, h(App))));
  return root;
};
