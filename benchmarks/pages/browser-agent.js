// Acts as the browser's own agent, through the native methods as they are before either runtime loads.
{
  const context = document.modelContext;
  const getTools = context.getTools.bind(context);
  const executeTool = context.executeTool.bind(context);
  const addEventListener = context.addEventListener.bind(context);

  window.findEcho = () =>
    new Promise((resolve) => {
      const look = async () => {
        const tool = (await getTools()).find(({ name }) => name === "echo");
        if (tool) resolve(tool);
      };
      addEventListener("toolchange", look);
      look();
    });

  window.agentRoundTrip = async () => {
    const echo = await findEcho();
    const call = () => executeTool(echo, { f0: "hello" });
    await meanTime(50, call);
    return meanTime(100, call);
  };

  window.callAsAgent = async () => {
    await provideEcho();
    await callEcho();
  };

  window.callEcho = async () => {
    const result = await executeTool(await findEcho(), { f0: "hello" });
    if (!result.includes("hello")) throw Error(`Got ${result}, not hello`);
  };
}
