"""Registering, listing and calling tools on `navigator.modelContext`."""

import pytest


def test_the_four_writes_and_the_list_agree_with_mcp(app):
    seen = app.run("""
        const seen = [], look = () => seen.push(names(mc.listTools()).join());
        const first = mc.registerTool(tool("a"));
        mc.provideContext({ tools: [tool("b"), tool("c", undefined, { inputSchema: {} })] }); look();
        const handle = mc.registerTool(tool("a")); first.unregister(); look();
        handle.unregister(); mc.unregisterTool("b"); mc.unregisterTool("unknown"); look();
        const stop = new AbortController();
        await mc.registerTool(tool("d"), { signal: stop.signal }); look();
        stop.abort(); look();
        const client = await connect();
        const { tools } = await client.listTools();
        mc.clearContext();
        return [seen, tools, await client.names()];
    """)
    listed = {"name": "c", "description": "The c tool", "inputSchema": {"type": "object", "properties": {}}}
    assert seen == [["b,c", "b,c,a", "c", "c,d", "c"], [listed], []]
    assert app.console == []


def test_a_bad_registration_throws_at_once_and_changes_nothing(app):
    seen = app.run("""
        mc.registerTool(tool("kept"));
        const thrown = (work) => { try { work() } catch (error) { return `${error.name}: ${error.message}` } };
        const bad = [{}, { name: "x", description: "d" }, tool("kept"), tool("a b")];
        return [
          ...bad.map((given) => thrown(() => mc.registerTool(given))),
          thrown(() => mc.registerTool(tool("x", undefined, { inputSchema: "{}" }))),
          thrown(() => mc.provideContext({ tools: [tool("new"), tool("new")] })),
          await failure(() => document.modelContext.registerTool(tool("kept")).catch(() => {})),
          names(mc.listTools()),
        ];
    """)
    assert seen == [
        "TypeError: A tool needs a name.",
        'TypeError: The tool "x" needs a function as execute.',
        'InvalidStateError: The tool "kept" is already registered.',
        'InvalidStateError: The tool "a b" needs a name of 1 to 128 letters, digits or _.-',
        'TypeError: The tool "x" has an unusable inputSchema: not an object.',
        'InvalidStateError: The tool "new" is already registered.',
        "no failure",
        ["kept"],
    ]


def test_a_call_is_bound_to_its_tool_and_outlives_it(app):
    assert app.run("""
        mc.registerTool(tool("t", () => "old"));
        const call = mc.callTool({ name: "t" });
        mc.provideContext({ tools: [tool("t", () => "new")] });
        return [await call, await mc.executeTool("t", {})].map((result) => result.content[0].text);
    """) == ["old", "new"]


def test_arguments_are_checked_and_a_failure_names_the_field_and_the_rule(app):
    results, unknown = app.run("""
        const properties = {
          id: { type: "string", pattern: "^[a-z]+$", format: "email" },
          count: { type: "integer", default: 1 },
        };
        const inputSchema = { type: "object", properties, required: ["id"] };
        mc.registerTool(tool("t", (args) => JSON.stringify(args), { inputSchema }));
        const calls = [{ id: "a", extra: 1 }, {}, { id: "A" }, { id: "a", count: 1.5 }];
        const results = await Promise.all(calls.map((args) => mc.callTool({ name: "t", arguments: args })));
        return [results.map((r) => [r.isError, r.content[0].text]), await failure(() => mc.callTool({ name: "u" }))];
    """)
    assert results == [
        [False, '{"id":"a","extra":1}'],
        [True, "Invalid arguments for \"t\": arguments: 'id' is a required property (rule: required)"],
        [True, "Invalid arguments for \"t\": id: 'A' does not match '^[a-z]+$' (rule: pattern)"],
        [True, "Invalid arguments for \"t\": count: 1.5 is not of type 'integer' (rule: type)"],
    ]
    assert unknown == "Error: Unknown tool: u"


def text(value, **more):
    return {"content": [{"type": "text", "text": value}], "isError": False, **more}


@pytest.mark.parametrize(
    ("body", "result"),
    [
        ("return { content: [], extra: 1 }", {"content": [], "extra": 1}),
        ("return { a: null }", text('{"a":null}', structuredContent={"a": None})),
        ("return 'hi'", text("hi", structuredContent={"result": "hi"})),
        ("return 1.5", text("1.5", structuredContent={"result": 1.5})),
        ("return [1]", text("[1]", structuredContent={"result": [1]})),
        ("return null", text("null", structuredContent={"result": None})),
        ("return", text("undefined")),
        ("return NaN", text("NaN")),
        ("return Symbol('s')", text("Symbol(s)")),
        ("return { a: 1, f() {} }", text('{"a":1}', structuredContent={"a": 1})),
        ("throw Error('no')", text("no", isError=True)),
        ("throw 'plain'", text("plain", isError=True)),
        ("throw { code: 7 }", text('{"code":7}', isError=True)),
        ("throw null", text("null", isError=True)),
        ("throw Object.create(null)", text("An unreadable error", isError=True)),
        ("return { n: 1n }", text("Do not know how to serialize a BigInt", isError=True)),
        (
            "return { content: [{ type: 'text' }] }",
            text('Invalid result from "t": content[0] needs a string as text', isError=True),
        ),
    ],
)
def test_whatever_execute_gives_becomes_a_result(awake, body, result):
    script = (
        f"mc.registerTool(tool('t', () => {{ {body} }})); return (await connect()).callTool({{name: 't'}})"
    )
    assert awake.run(script) == result


def test_structured_content_is_held_to_the_output_schema(awake):
    assert awake.run("""
        const outputSchema = { type: "object", properties: { n: { type: "number" } }, required: ["n"] };
        mc.registerTool(tool("t", ({ give }) => give, { outputSchema }));
        mc.registerTool(tool("list", () => [1], { outputSchema: { type: "array" } }));
        const seen = [];
        for (const kind of ["v1", "modern"]) {
          const client = await connect({ kind });
          await client.listTools();
          seen.push((await client.callTool({ name: "list" })).structuredContent);
          await client.close();
        }
        const client = await connect();
        for (const give of [{ n: 1 }, { n: "1" }, { content: [] }]) seen.push(await client.text("t", { give }));
        return seen;
    """) == [
        {"result": [1]},
        [1],
        '{"n":1}',
        "Invalid result from \"t\": n: '1' is not of type 'number' (rule: type)",
        'Invalid result from "t": it has an outputSchema, and gave no structuredContent',
    ]


def test_one_badly_formed_tool_spoils_no_list(app):
    listed = app.run("""
        const more = {
          type: { inputSchema: { type: 5 } },
          root: { inputSchema: { type: "string" } },
          remote: { inputSchema: { properties: { a: { $ref: location.origin + "/schema.json" } } } },
          hints: { annotations: { readOnlyHint: "yes", title: 1 }, title: null, outputSchema: { type: 5 } },
          loose: { inputSchema: { properties: { a: true, b: { type: "string", required: true } } } },
        };
        for (const name in more) mc.registerTool(tool(name, undefined, more[name]));
        const client = await connect();
        await client.names();
        return (await client.listTools()).tools.map(({ name, annotations }) => [name, annotations]);
    """)
    assert listed == [["hints", {"readOnlyHint": True}], ["loose", None]]
    assert [line.split('"')[1] for line in app.console] == ["type", "root", "remote", "hints"]
    assert "/schema.json" not in app.site.requests


def test_a_cancelled_call_aborts_its_signal_and_one_that_never_ends_blocks_no_other(app):
    assert (
        app.run("""
        let started = gate();
        mc.registerTool(tool("slow", (_, { signal }) => (started.resolve(signal), gate().promise)));
        mc.registerTool(tool("quick", (_, client) => client.requestUserInteraction(() => "agreed")));
        const client = await connect(), seen = [];
        for (const call of [
          (options) => mc.callTool({ name: "slow" }, options),
          (options) => testing.executeTool("slow", "{}", options),
          (options) => client.callTool({ name: "slow" }, undefined, options),
        ]) {
          started = gate();
          const stop = new AbortController(), ended = failure(() => call({ signal: stop.signal }));
          const aborted = once(await started.promise, "abort");
          seen.push(await client.text("quick"));
          stop.abort(Error("enough"));
          await aborted;
          seen.push((await ended).includes("enough"));
        }
        return seen;
    """)
        == ["agreed", True] * 3
    )


def test_lists_over_mcp_wait_for_tools_that_are_still_coming(app):
    assert app.run("""
        const config = gate(), client = wire();
        document.modelContext.waitForToolsUntil(config.promise.then(() => mc.registerTool(tool("late"))));
        mc.waitForToolsUntil(Promise.reject(Error("A failure counts as settled")));
        const list = client.request("tools/list");
        await client.request("ping");
        config.resolve();
        return names((await list).result.tools);
    """) == ["late"]
    assert app.console == []


def test_a_wait_that_never_ends_is_given_up(awake):
    assert awake.run("mc.waitForToolsUntil(gate().promise); return (await connect()).names()") == []
    assert awake.console == ["warning: pywebmcp: Gave up on waitForToolsUntil after 5 seconds."]
