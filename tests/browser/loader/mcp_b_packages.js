// The parts of test_mcp_b_packages.py that run in the page.

export async function mountAndUnmountHooks(hooks) {
  const root = window.mount(hooks),
    client = await connect();
  const lists = async () =>
    [
      await client.names(),
      names((await client.listPrompts()).prompts),
      names((await client.listResources()).resources),
    ].flat();
  const seen = [await lists(), await client.text("greet", { who: "Ann" })];
  root.unmount();
  return [...seen, await lists()];
}

export async function actAsRelayWidget() {
  const next = (type) =>
    new Promise((resolve) => addEventListener("message", ({ data }) => data.type === type && resolve(data)));
  const ask = (kind, more) => {
    parent.postMessage({ type: `webmcp.tools.${kind}.request`, requestId: kind, ...more }, "*");
    return next(`webmcp.tools.${kind}.response`);
  };
  const seen = [
    names((await ask("list")).tools),
    (await ask("invoke", { toolName: "t", args: {} })).result.content,
  ];
  parent.mc.registerTool(tool("u"));
  return [...seen, names((await next("webmcp.tools.changed")).tools)];
}
