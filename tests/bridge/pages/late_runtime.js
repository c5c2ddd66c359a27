// Runs after HELPERS in tests/support/bridge.py, which defines `context` and `tool`.
tool("load", async ({ html }) => {
  const nodes = document.createRange().createContextualFragment(html);
  const loaded = new Promise((resolve) => (nodes.firstChild.onload = resolve));
  document.head.append(nodes);
  await loaded;
  const execute = ({ url }) => {
    setTimeout(() => location.assign(url), 50);
    return "going";
  };
  navigator.modelContext.registerTool({ name: "late", description: "Late.", execute });
});
