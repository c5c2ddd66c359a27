export async function observe() {
  const context = document.modelContext;
  const registration = new AbortController();
  const tools = [tool("nothing", () => {}), tool("text"), tool("throwing", () => JSON.parse("{"))];
  for (const each of tools) await context.registerTool(each, { signal: registration.signal });
  const [nothing, text, throwing] = await context.getTools();
  const outcome = (target) => context.executeTool(target).catch((error) => error.name);
  const observed = {
    members: {
      own: Object.keys(text),
      hasWindow: "window" in text,
      isOurs: text.source === window,
      absent: [text.inputSchema, text.outputSchema, text.annotations].map((value) =>
        value === null ? null : typeof value,
      ),
    },
    text: await outcome(text),
    nothing: await outcome(nothing),
    throwing: await outcome(throwing),
    copied: await outcome({ name: "text", window, origin }),
  };
  registration.abort();
  return { ...observed, unregistered: await outcome(text) };
}
