// The parts of test_registration_sequences.py that run in the page.

/** Python begins to start before the step `startAt`, and has started before the step `readyAt`. */
export async function runSteps(steps, [startAt, readyAt]) {
  const handles = {};
  for (const [index, [step, value]] of steps.entries()) {
    if (index === startAt) WebMCP.start().catch(() => {});
    if (index === readyAt) await WebMCP.start();
    const makeTool = (name) => tool(name, () => `${index}`);
    const action = {
      register: () => {
        handles[index] = mc.registerTool(makeTool(value));
      },
      unregister: () => mc.unregisterTool(value),
      provide: () => mc.provideContext({ tools: value.map(makeTool) }),
      release: () => handles[value]?.unregister(),
      clear: mc.clearContext,
      restart: () => {
        WebMCP.cleanupWebModelContext();
        WebMCP.initializeWebModelContext();
      },
      pause: drained,
    }[step];
    try {
      const wait = action();
      if (wait) await wait;
    } catch (error) {
      if (error.name !== "InvalidStateError") throw error;
    }
  }
  const client = wire(),
    listed = names((await client.request("tools/list")).result.tools);
  const texts = await Promise.all(
    listed.map(async (name) => (await client.call(name)).result.content[0].text),
  );
  return [names(mc.listTools()), listed, texts];
}
