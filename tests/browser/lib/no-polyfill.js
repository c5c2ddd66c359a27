// MCP-B's 2.2 transports import its polyfill, which would otherwise take the slot ahead of us.
window.__webMCPPolyfillOptions = { autoInitialize: false };
