"""Resources, prompts, and what a tool can tell or ask the client, in both eras of MCP."""

import pytest

OFFER = """
  const read = (url, params) => ({ contents: [{ uri: `${url}`, text: JSON.stringify(params) }] });
  mc.registerResource({ uri: "app://notes", name: "notes", mimeType: "text/plain", read });
  mc.registerResource({ uri: "app://user/{id}", name: "user", read, complete: ({ value }) => [value + "1"] });
  mc.registerResource({ uri: "k_app://x", name: "prefixed", read });
  mc.registerPrompt({
    name: "greet",
    argsSchema: { properties: { who: { description: "Whom", enum: ["Ann", "Bo"] } }, required: ["who"] },
    get: ({ who }) => ({ messages: [{ role: "user", content: { type: "text", text: `Hi ${who}` } }] }),
  });
"""
ERAS = pytest.mark.parametrize("kind", ["v1", "v2", "modern"])


def test_the_page_lists_and_reads_its_own_resources_and_prompts(app):
    assert app.run(f"""{OFFER}
        const seen = [names(mc.listResources()), mc.listResourceTemplates(), mc.listPrompts()];
        seen.push((await mc.readResource("app://user/a%20b")).contents[0].text);
        seen.push((await mc.getPrompt("greet", {{ who: "Bo" }})).messages[0].content.text);
        seen.push(await document.modelContext.getTools());
        mc.unregisterResource("app://notes"); mc.unregisterPrompt("greet");
        seen.push(await failure(() => mc.readResource("app://notes")), mc.listPrompts());
        mc.clearContext();
        return [...seen, mc.listResources()];
    """) == [
        ["notes", "prefixed"],
        [{"uriTemplate": "app://user/{id}", "name": "user"}],
        [{"name": "greet", "arguments": [{"name": "who", "description": "Whom", "required": True}]}],
        '{"id":"a b"}',
        "Hi Bo",
        [],
        "Error: Unknown resource: app://notes",
        [],
        [],
    ]


@ERAS
def test_a_client_lists_reads_completes_and_subscribes(awake, kind):
    seen = awake.run(
        OFFER
        + """
        const client = await connect({ kind: given }), uri = "app://notes";
        const complete = async (ref, name, value) => (await client.complete({ ref, argument: { name, value } })).completion.values;
        const seen = [
          names((await client.listResources()).resources),
          (await client.listResourceTemplates()).resourceTemplates[0].uriTemplate,
          (await client.readResource({ uri: "k_app://x" })).contents[0].uri,
          (await client.getPrompt({ name: "greet", arguments: { who: "Ann" } })).messages[0].content.text,
          await client.getPrompt({ name: "greet" }).catch((error) => error.code),
          await complete({ type: "ref/prompt", name: "greet" }, "who", "A"),
          await complete({ type: "ref/resource", uri: "app://user/{id}" }, "id", "4"),
        ];
        if (given !== "modern") await client.subscribeResource({ uri });
        else await client.listen({ resourcesListChanged: true, promptsListChanged: true, resourceSubscriptions: [uri] });
        const notices = ["resources/updated", "resources/list_changed", "prompts/list_changed"].map(client.next);
        mc.notifyResourceUpdated("app://user/1");
        mc.notifyResourceUpdated(uri);
        mc.clearContext();
        return [...seen, (await Promise.all(notices))[0].uri];
        """,
        kind,
    )
    listed = [["notes", "prefixed"], "app://user/{id}"]
    assert seen == [*listed, "k_app://x", "Hi Ann", -32602, ["Ann"], ["41"], "app://notes"]


@ERAS
@pytest.mark.parametrize("asker", ["client", "mc"])
def test_one_tool_asks_in_every_era_and_runs_once(awake, kind, asker):
    assert awake.run(
        f"""
        let runs = 0;
        mc.registerTool(tool("t", async (_, client) => {{
          runs++;
          const requestedSchema = {{ type: "object", properties: {{ name: {{ type: "string" }} }} }};
          const {{ content }} = await {asker}.elicitInput({{ message: "Who?", requestedSchema }});
          const messages = [{{ role: "user", content: {{ type: "text", text: content.name }} }}];
          return (await {asker}.createMessage({{ messages, maxTokens: 9 }})).content.text;
        }}));
        const client = await connect({{ kind: given, handlers: {{
          "elicitation/create": () => ({{ action: "accept", content: {{ name: "Ann" }} }}),
          "sampling/createMessage": ({{ messages }}) =>
            ({{ role: "assistant", model: "m", content: {{ type: "text", text: `Hi ${{messages[0].content.text}}` }} }}),
        }} }});
        return [await client.text("t"), runs];
        """,
        kind,
    ) == ["Hi Ann", 1]


def test_asking_rejects_clearly_without_a_client_or_a_capability(app, state):
    assert app.run("""
        const ask = () => Promise.all([mc.createMessage, mc.elicitInput].map((method) => failure(() => method({}))));
        const alone = await ask(), state = __mcpBridge.server.state;
        await connect();
        return [...alone, state, ...await ask()];
    """) == [
        "Error: sampling/createMessage needs an MCP client, and none is connected.",
        "Error: elicitation/create needs an MCP client, and none is connected.",
        "asleep" if state == "asleep" else "serving",
        "Error: The client did not declare the sampling capability.",
        "Error: The client did not declare the elicitation capability.",
    ]


@pytest.mark.parametrize("modern", [False, True])
def test_progress_and_logs_come_before_the_result(awake, modern):
    heard = awake.run(
        """
        mc.registerTool(tool("t", (_, { reportProgress, log }) => {
          reportProgress(1, 2, "half"); reportProgress(1); log("debug", "quiet"); log("error", { code: 7 });
        }));
        const client = wire(), _meta = { progressToken: "p" };
        if (given) Object.assign(_meta, modern({ logLevel: "info" }));
        else await client.request("logging/setLevel", { level: "info" });
        await client.request("tools/call", { name: "t", _meta });
        return client.heard.filter((message) => /progress|message/.test(message.method)).map((m) => m.params);
        """,
        modern,
    )
    progress = {"progressToken": "p", "progress": 1, "total": 2, "message": "half"}
    assert heard == [progress, {"level": "error", "data": {"code": 7}}]
