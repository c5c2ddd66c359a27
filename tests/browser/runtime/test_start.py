"""Python sleeps until an agent shows up, and no client loses a message to that."""

import pytest

COUNTER = """
<output>0</output>
<script>
  if ("modelContext" in navigator) navigator.modelContext.provideContext({ tools: [{
    name: "add",
    description: "Add to the total",
    inputSchema: { type: "object", properties: { by: { type: "number" } }, required: ["by"] },
    async execute({ by }) {
      const total = document.querySelector("output");
      total.value = Number(total.value) + by;
      return { content: [{ type: "text", text: `Now ${total.value}` }] };
    },
  }] });
</script>
"""


def test_a_page_that_only_registers_listens_and_lists_fetches_one_file(visit):
    listed = visit.open(COUNTER).run("""
        mc.addEventListener("toolschanged", () => {});
        testing.registerToolsChangedCallback(() => {});
        await mc.registerTool(tool("one"));
        await document.modelContext.registerTool(tool("two"));
        mc.registerResource({ uri: "app://notes", name: "notes", read() {} });
        mc.registerPrompt({ name: "greet", get() {} });
        mc.unregisterTool("one");
        testing.setMockToolResponse("two", "mocked");
        testing.reset();
        for (const data of [null, { type: "mcp" }, { channel: "mcp-default" }]) postMessage(data, "*");
        await drained();
        const lists = [mc.listTools(), testing.listTools(), await document.modelContext.getTools()];
        return [...lists, mc.listResources(), mc.listPrompts()].map(names).concat(__mcpBridge.server.state);
    """)
    assert listed == [["add", "two"]] * 3 + [["notes"], ["greet"], "asleep"]
    assert visit.downloads == ["/webmcp/webmcp.js"]
    assert visit.console == []


@pytest.mark.parametrize(("kind", "transports"), [("v1", 5), ("v1", 2), ("v2", 5), ("modern", 5)])
def test_an_official_client_lists_calls_and_hears_of_changes(visit, kind, transports):
    seen = visit.open(COUNTER, libs=["clients"]).run(
        """
        const before = [mc, testing, document.modelContext];
        const client = await connect(given);
        if (given.kind === "modern") await client.listen({ toolsListChanged: true });
        const seen = [await client.names(), await client.text("add", { by: 2 })];
        const changed = client.next("tools/list_changed");
        mc.registerTool(tool("late"));
        await changed;
        const same = [mc, testing, document.modelContext].every((object, i) => object === before[i]);
        return [...seen, await client.names(), same, client.getNegotiatedProtocolVersion?.()];
        """,
        {"kind": kind, "transports": transports},
    )
    version = {"v1": None, "v2": "2025-11-25", "modern": "2026-07-28"}[kind]
    assert seen == [["add"], "Now 2", ["add", "late"], True, version]
    assert visit.page.inner_text("output") == "2"
    assert visit.console == []


def test_a_client_that_connects_before_the_script_loads_is_served(visit):
    early = "<script>const connecting = connect()</script>"
    visit.open(COUNTER, before=early, libs=["clients"])
    assert visit.run("return (await connecting).text('add', { by: 5 })") == "Now 5"


def test_messages_sent_while_python_sleeps_and_starts_are_answered_in_order(visit):
    texts, states = visit.open(COUNTER).run("""
        const client = wire(), answers = [], states = new Set();
        do {
          states.add(__mcpBridge.server.state);
          if (answers.length < 500) answers.push(client.call("add", { by: 1 }));
          await drained();
        } while (__mcpBridge.server.state !== "serving");
        return [(await Promise.all(answers)).map(({ result }) => result.content[0].text), [...states]];
    """)
    assert texts == [f"Now {n}" for n in range(1, len(texts) + 1)]
    assert states == ["asleep", "starting"]
