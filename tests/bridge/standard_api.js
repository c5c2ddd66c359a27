// The parts of test_standard_api.py that run in the page.

const context = document.modelContext;

export async function registerTools() {
  await context.registerTool(tool("echo", ({ value }) => value));
  await context.registerTool(tool("throws", () => Promise.reject(new DOMException("No", "NotFoundError"))));
  await context.registerTool(tool("pay", undefined, { annotations: { consequentialHint: true } }));
}

export async function registerInBothWindows() {
  for (const name of ["shared", "framed"]) {
    await frames[0].document.modelContext.registerTool(tool(name, () => "frame"));
  }
  await context.registerTool(tool("shared", () => "top"));
}

/** Keeps the present tools in the list, as if each later change came just after a listing. */
export async function freezeToolList() {
  const tools = await context.getTools();
  context.getTools = async () => tools;
}
