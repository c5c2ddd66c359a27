// The parts of test_mcp_features.py that run in the page.

function registerResourcesAndPrompt() {
  const read = (url, params) => ({ contents: [{ uri: `${url}`, text: JSON.stringify(params) }] });
  mc.registerResource({ uri: "app://notes", name: "notes", mimeType: "text/plain", read });
  mc.registerResource({ uri: "app://user/{id}", name: "user", read, complete: ({ value }) => [`${value}1`] });
  mc.registerResource({ uri: "k_app://x", name: "prefixed", read });
  mc.registerPrompt({
    name: "greet",
    argsSchema: { properties: { who: { description: "Whom", enum: ["Ann", "Bo"] } }, required: ["who"] },
    get: ({ who }) => ({ messages: [{ role: "user", content: { type: "text", text: `Hi ${who}` } }] }),
  });
}

export async function readFromThePage() {
  registerResourcesAndPrompt();
  const seen = [names(mc.listResources()), mc.listResourceTemplates(), mc.listPrompts()];
  seen.push((await mc.readResource("app://user/a%20b")).contents[0].text);
  seen.push((await mc.getPrompt("greet", { who: "Bo" })).messages[0].content.text);
  seen.push(await document.modelContext.getTools());
  mc.unregisterResource("app://notes");
  mc.unregisterPrompt("greet");
  seen.push(await failure(() => mc.readResource("app://notes")), mc.listPrompts());
  mc.clearContext();
  return [...seen, mc.listResources()];
}

export async function readFromAClient(kind) {
  registerResourcesAndPrompt();
  const client = await connect({ kind }),
    uri = "app://notes";
  const complete = async (ref, name, value) =>
    (await client.complete({ ref, argument: { name, value } })).completion.values;
  const seen = [
    names((await client.listResources()).resources),
    (await client.listResourceTemplates()).resourceTemplates[0].uriTemplate,
    (await client.readResource({ uri: "k_app://x" })).contents[0].uri,
    (await client.getPrompt({ name: "greet", arguments: { who: "Ann" } })).messages[0].content.text,
    await client.getPrompt({ name: "greet" }).catch((error) => error.code),
    await complete({ type: "ref/prompt", name: "greet" }, "who", "A"),
    await complete({ type: "ref/resource", uri: "app://user/{id}" }, "id", "4"),
  ];
  if (kind !== "modern") await client.subscribeResource({ uri });
  else
    await client.listen({
      resourcesListChanged: true,
      promptsListChanged: true,
      resourceSubscriptions: [uri],
    });
  const notifications = ["resources/updated", "resources/list_changed", "prompts/list_changed"].map(
    client.next,
  );
  mc.notifyResourceUpdated("app://user/1");
  mc.notifyResourceUpdated(uri);
  mc.clearContext();
  return [...seen, (await Promise.all(notifications))[0].uri];
}

export async function elicitAndSample(kind, api) {
  let runs = 0;
  mc.registerTool(
    tool("t", async (_, client) => {
      runs++;
      const sender = { client, mc }[api];
      const requestedSchema = { type: "object", properties: { name: { type: "string" } } };
      const { content } = await sender.elicitInput({ message: "Who?", requestedSchema });
      const messages = [{ role: "user", content: { type: "text", text: content.name } }];
      return (await sender.createMessage({ messages, maxTokens: 9 })).content.text;
    }),
  );
  const client = await connect({
    kind,
    handlers: {
      "elicitation/create": () => ({ action: "accept", content: { name: "Ann" } }),
      "sampling/createMessage": ({ messages }) => ({
        role: "assistant",
        model: "m",
        content: { type: "text", text: `Hi ${messages[0].content.text}` },
      }),
    },
  });
  return [await client.text("t"), runs];
}

export async function reportProgressAndLog(isModern) {
  mc.registerTool(
    tool("t", (_, { reportProgress, log }) => {
      reportProgress(1, 2, "half");
      reportProgress(1);
      log("debug", "quiet");
      log("error", { code: 7 });
    }),
  );
  const client = wire(),
    _meta = { progressToken: "p" };
  if (isModern) Object.assign(_meta, modern({ logLevel: "info" }));
  else await client.request("logging/setLevel", { level: "info" });
  await client.request("tools/call", { name: "t", _meta });
  return client.received.filter((message) => /progress|message/.test(message.method)).map((m) => m.params);
}

export async function requestWithoutClientOrCapability() {
  const send = () =>
    Promise.all([mc.createMessage, mc.elicitInput].map((method) => failure(() => method({}))));
  const withoutClient = await send(),
    state = __mcpBridge.server.state;
  await connect();
  return [...withoutClient, state, ...(await send())];
}
