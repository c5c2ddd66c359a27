// The W3C's polyfill of the draft. It installs `document.modelContext` where the browser has none.
import "@w3c/webmcp-polyfill/auto";
