// The parts of test_python_tools.py that run in the page.

export async function useEveryFeature(kind) {
  window.runs = 0;
  const modern = kind === "modern";
  const client = await connect({
    kind,
    handlers: {
      "elicitation/create": () => ({ action: "accept", content: { sure: true } }),
      "sampling/createMessage": () => ({
        model: "m",
        role: "assistant",
        content: { type: "text", text: "Bye" },
      }),
      "roots/list": () => ({ roots: [{ uri: "file:///work" }] }),
    },
  });
  const call = (params, options) =>
    kind === "v1" ? client.callTool(params, undefined, options) : client.callTool(params, options);
  await client.listTools();

  const logged = client.next("message");
  const _meta = modern ? { "io.modelcontextprotocol/logLevel": "info" } : {};
  const cleared = await call({ name: "clear", _meta });

  const uri = "todo://1";
  await (modern ? client.listen({ resourceSubscriptions: [uri] }) : client.subscribeResource({ uri }));
  const updated = client.next("resources/updated");
  await call({ name: "add_todo", arguments: { text: "milk" } });

  const abort = new AbortController();
  const stopped = once(window, "stopped");
  await failure(() => call({ name: "wait" }, { signal: abort.signal, onprogress: () => abort.abort() }));
  await stopped;

  const ref = { type: "ref/prompt", name: "plan" };
  const completed = await client.complete({ ref, argument: { name: "mood", value: "b" } });
  const seen = {
    cleared: cleared.structuredContent.result,
    runs: window.runs,
    logged: (await logged).data,
    updated: (await updated).uri,
    read: (await client.readResource({ uri })).contents[0].text,
    completed: completed.completion.values,
    prompt: (await client.getPrompt({ name: "plan", arguments: { mood: "busy" } })).messages[0].content.text,
  };
  await client.close();
  return seen;
}
