// MCP-B's 2.2 transports import its polyfill, which would otherwise install its modelContext before ours.
window.__webMCPPolyfillOptions = { autoInitialize: false };
