// The parts of test_python_tools.py that run in the page.

export { untilListed } from "../loader/records.js";

/** A worker has a timeline of its own. */
export const startedOnPage = () => window.__pywebmcp.hasInterpreter();

export async function useEveryFeature(kind) {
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
  const stopped = client.next("resources/updated");
  await failure(() => call({ name: "wait" }, { signal: abort.signal, onprogress: () => abort.abort() }));
  await stopped;

  const ref = { type: "ref/prompt", name: "plan" };
  const completed = await client.complete({ ref, argument: { name: "mood", value: "b" } });
  const seen = {
    cleared: cleared.structuredContent.result,
    runs: (await call({ name: "take_runs" })).structuredContent.result,
    logged: (await logged).data,
    updated: (await updated).uri,
    read: (await client.readResource({ uri })).contents[0].text,
    completed: completed.completion.values,
    prompt: (await client.getPrompt({ name: "plan", arguments: { mood: "busy" } })).messages[0].content.text,
  };
  await client.close();
  return seen;
}

/** Calls `add_todo` with a mock, with a `toolcall` listener that answers, and plainly. */
export async function intercept() {
  const add = async (text) => (await mc.callTool({ name: "add_todo", arguments: { text } })).content[0].text;
  const result = (text) => ({ content: [{ type: "text", text }], structuredContent: { result: 0 } });
  testing.reset();
  testing.setMockToolResponse("add_todo", result("mocked"));
  const texts = [await add("a")];
  testing.clearAllMockToolResponses();
  const respond = (event) => {
    event.preventDefault();
    event.respondWith(result(`heard ${event.arguments.text}`));
  };
  mc.addEventListener("toolcall", respond, { once: true });
  texts.push(await add("b"), await add("c"));
  return { texts, history: testing.getToolCalls().map((call) => call.arguments.text) };
}

/** Calls `following` while a `toolcall` listener watches, and answers for two ids. */
export async function listenToCalls() {
  const seen = [];
  const responses = { 4: { id: "x" }, 5: { id: 0 } };
  const listener = (event) => {
    seen.push(event.arguments);
    if (!responses[event.arguments.id]) return;
    event.preventDefault();
    event.respondWith(responses[event.arguments.id]);
  };
  mc.addEventListener("toolcall", listener);
  const texts = [];
  for (const id of ["many", "3", 4, 5]) {
    texts.push((await mc.callTool({ name: "following", arguments: { id } })).content[0].text);
  }
  mc.removeEventListener("toolcall", listener);
  return [seen, ...texts];
}

/** Returns what each kind of caller gets for the integer that follows `id`, as text. */
export async function askForLargeInteger(id) {
  const listed = (await document.modelContext.getTools()).find(({ name }) => name === "following");
  return [
    (await wire().call("following", { id })).result.content[0].text,
    (await mc.callTool({ name: "following", arguments: { id } })).content[0].text,
    await document.modelContext.executeTool(listed, { id }),
    await failure(() => WebMCP.callPython("parse_following", id)),
  ];
}
