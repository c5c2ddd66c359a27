// The parts of test_hints.py that run in the page.

export async function registerTools() {
  const context = document.modelContext;
  const hinted = (name, annotations) => tool(name, undefined, { annotations });
  await context.registerTool(hinted("javascript", { consequentialHint: true }));
  await context.registerTool(hinted("additive", { consequentialHint: true, destructiveHint: false }));
  await context.registerTool(hinted("ordinary", { consequentialHint: false }));
  await window.registerInBrowser.call(context, hinted("external", { consequentialHint: true }));
  await WebMCP.start();
}

export async function listHints(kind) {
  const client = await connect({ kind });
  const { tools } = await client.listTools();
  await client.close();
  return Object.fromEntries(
    tools.map(({ name, annotations, _meta }) => [name, [annotations?.destructiveHint, _meta]]),
  );
}
