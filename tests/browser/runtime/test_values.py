"""Awkward values, and the stated limits."""

import pytest

MIB = 1024 * 1024


def test_awkward_values_arrive_unchanged_in_both_directions(app):
    assert (
        app.run(r"""
        const small = '{"a":null,"__proto__":{"b":null},"max":9007199254740991,"text":"\\ud800 \\u0000 \\udc00😀"}';
        const long = small.replace("😀", "😀é".repeat(5000));
        mc.registerTool(tool("echo", (args) => args, { inputSchema: { required: ["a", "__proto__"] } }));
        const client = wire(), seen = [];
        for (const text of [small, long]) {
          const args = JSON.parse(text), [listed] = await document.modelContext.getTools();
          const results = [await mc.callTool({ name: "echo", arguments: args }), (await client.call("echo", args)).result];
          for (const { structuredContent, content } of results)
            seen.push(JSON.stringify(structuredContent) === text, JSON.stringify(JSON.parse(content[0].text)) === text);
          seen.push(await document.modelContext.executeTool(listed, args) === text);
        }
        return seen;
    """)
        == [True] * 10
    )


def test_what_is_not_json_gets_an_answer_and_the_server_goes_on(app):
    replies = app.run("""
        const cycle = {}, client = wire();
        cycle.self = cycle;
        mc.registerTool(tool("cycle", () => cycle));
        const replies = [await client.call("cycle", cycle), await client.call("cycle", { n: 1n })];
        for (const junk of [undefined, null, 7, "text", [], { id: null, method: 5 }]) client.send(junk);
        replies.push(await client.request(5), await client.request("tools/call", []), await client.request("nothing"));
        return [...replies, await client.call("cycle")];
    """)
    assert [reply["error"]["code"] for reply in replies[:-1]] == [-32603, -32603, -32600, -32602, -32601]
    assert "circular" in replies[-1]["result"]["content"][0]["text"]


def test_a_reference_that_loops_gets_an_error(awake):
    text = awake.run("""
        const inputSchema = { $defs: { a: { $ref: "#/$defs/b" }, b: { $ref: "#/$defs/a" } }, $ref: "#/$defs/a" };
        mc.provideContext({ tools: [tool("loop", undefined, { inputSchema }), tool("fine")] });
        const client = await connect();
        return `${await client.text("loop")} ${await client.text("fine")}`;
    """)
    assert text == 'The schema for the arguments of "loop" is unusable: its references form a loop. fine'


@pytest.mark.parametrize(
    ("fits", "too_much", "number"),
    [
        (f"'x'.repeat({31 * MIB})", f"'é'.repeat({16 * MIB})", "32 MiB"),
        ("nest(124)", "nest(129)", "128 levels"),
        ("nest(1)", "nest(1000)", "128 levels"),
    ],
)
def test_size_and_depth_are_limited_in_either_direction(visit, fits, too_much, number):
    fitted, *refusals = visit.open().run(f"""
        const nest = (levels) => JSON.parse("[".repeat(levels) + "]".repeat(levels)), client = wire();
        mc.provideContext({{ tools: [tool("take"), tool("give", () => ({{ content: [], value: {too_much} }}))] }});
        return [
          (await client.call("take", {{ value: {fits} }})).result.content[0].text,
          (await client.call("take", {{ value: {too_much} }})).error.message,
          (await client.call("give")).result.content[0].text,
          await failure(() => mc.callTool({{ name: "take", arguments: {{ value: {too_much} }} }})),
        ];
    """)
    assert fitted == "take"
    assert [number in refusal for refusal in refusals] == [True] * 3


def test_ten_thousand_tools_and_no_more(visit):
    assert visit.open().run("""
        for (let n = 0; n < 10000; n++) mc.registerTool(tool(`t${n}`));
        const refusal = await failure(() => mc.registerTool(tool("more")));
        const tools = Array.from({ length: 10001 }, (_, n) => tool(`u${n}`));
        await failure(() => mc.provideContext({ tools }));
        const listed = (await wire().request("tools/list")).result.tools;
        return [refusal, listed.length, listed[0].name];
    """) == ['RangeError: "more" passes the limit of 10000 tools.', 10000, "t0"]


def test_a_thousand_calls_in_flight_where_cancelling_frees_a_place(awake):
    refusal, freed = awake.run("""
        mc.provideContext({ tools: [tool("never", () => gate().promise), tool("quick")] });
        const client = wire();
        for (let id = 0; id < 1000; id++) client.send({ jsonrpc: "2.0", id, method: "tools/call", params: { name: "never" } });
        const refused = await client.call("quick");
        client.send({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 7 } });
        return [refused.error.message, (await client.call("quick")).result.content[0].text];
    """)
    assert (refusal, freed) == ("1000 calls are in flight, which is the limit.", "quick")


def test_the_queue_is_bounded_while_python_starts(visit):
    visit.open(attributes="data-webmcp-boot=host")
    assert (
        visit.run("""
        const client = wire();
        for (let id = 0; id < 1000; id++) client.send({ jsonrpc: "2.0", id, method: "ping" });
        return (await client.request("ping")).error.message;
    """)
        == "More than 1000 requests wait for Python to start."
    )
