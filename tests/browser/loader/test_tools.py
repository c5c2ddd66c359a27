"""Registering, listing and calling tools on `navigator.modelContext`."""

import pytest

from support.visit import Scenarios

scenarios = Scenarios(__file__)


def test_registering_and_removing_change_both_the_pages_list_and_mcps(app):
    seen = app.call(scenarios.registerAndRemove)
    listed = {"name": "c", "description": "The c tool", "inputSchema": {"type": "object", "properties": {}}}
    assert seen == [["b,c", "b,c,a", "c", "c,d", "c"], [listed], []]
    assert app.console == []


def test_a_bad_registration_throws_at_once_and_changes_nothing(app):
    seen = app.call(scenarios.registerBadTools)
    assert seen == [
        "TypeError: A tool needs a name.",
        'TypeError: The tool "x" needs a function as execute.',
        'InvalidStateError: The tool "kept" is already registered.',
        'InvalidStateError: The tool "a b" needs a name of 1 to 128 letters, digits or _.-',
        'TypeError: The tool "x" has an unusable inputSchema: not an object.',
        'InvalidStateError: The tool "new" is already registered.',
        'InvalidStateError: The tool "kept" is already registered.',
        ["kept"],
    ]


def test_a_call_is_bound_to_its_tool_and_outlives_it(app):
    assert app.run("""
        mc.registerTool(tool("t", () => "old"));
        const call = mc.callTool({ name: "t" });
        mc.provideContext({ tools: [tool("t", () => "new")] });
        return [await call, await mc.executeTool("t", {})].map((result) => result.content[0].text);
    """) == ["old", "new"]


def test_the_tools_that_a_failed_provide_context_restores_still_obey_their_signals(app):
    error, restored, left = app.run("""
        const controller = new AbortController();
        mc.registerTool(tool("t"), { signal: controller.signal });
        const prompts = Array.from({ length: 10001 }, (_, index) => ({ name: `p${index}`, get() {} }));
        const error = await failure(() => mc.provideContext({ prompts }));
        const restored = names(mc.listTools());
        controller.abort();
        return [error, restored, names(mc.listTools())];
    """)
    assert error.startswith("RangeError")
    assert (restored, left) == (["t"], [])


def test_a_large_integer_is_exact_in_text_or_is_refused(awake):
    result, refusal = awake.run("""
        mc.registerTool(tool("t", () => 1234567890123456789n));
        return [await mc.callTool({ name: "t" }), await testing.executeTool("t", '{"id": 9007199254740993}')];
    """)
    assert result == text("1234567890123456789")
    assert "the integer 9007199254740993 at id" in refusal
    outcomes = awake.run("""
        const context = document.modelContext, [listed] = await context.getTools();
        const texts = ['{"id": 9007199254740993}', '{"id": "9007199254740993", "n": 0.9007199254740993}'];
        return Promise.all(texts.map((text) => failure(() => context.executeTool(listed, text))));
    """)
    assert outcomes == [
        "TypeError: JavaScript would round the integer 9007199254740993. Send it as a string.",
        "no failure",
    ]


def test_arguments_are_checked_and_a_failure_names_the_field_and_the_rule(awake):
    results, unknown = awake.call(scenarios.callWithBadArguments)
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
        ("return { content: [], isError: false, extra: 1 }", {"content": [], "isError": False, "extra": 1}),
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
        ("throw null", text("null", isError=True)),
        ("return { n: 1n }", text("Do not know how to serialize a BigInt", isError=True)),
        (
            "return { content: [{ type: 'text' }] }",
            text('Invalid result from "t": content[0] needs a string as text', isError=True),
        ),
    ],
)
def test_whatever_execute_returns_or_throws_becomes_a_result(awake, body, result):
    script = (
        f"mc.registerTool(tool('t', () => {{ {body} }})); return (await connect()).callTool({{name: 't'}})"
    )
    assert awake.run(script) == result


def test_structured_content_is_validated_against_the_output_schema(awake):
    assert awake.call(scenarios.returnStructuredContent) == [
        {"result": [1]},
        [1],
        '{"n":1}',
        "Invalid result from \"t\": n: '1' is not of type 'number' (rule: type)",
        'Invalid result from "t": it has an outputSchema, and gave no structuredContent',
    ]


def test_a_malformed_tool_does_not_break_the_list(app):
    listed = app.call(scenarios.listMalformedTools)
    assert listed == [["hints", {"readOnlyHint": True}], ["loose", None]]
    assert [line.split('"')[1] for line in app.console] == ["type", "root", "remote", "hints"]
    assert "/schema.json" not in app.site.requests


def test_a_cancelled_call_aborts_its_signal_and_one_that_never_ends_blocks_no_other(awake):
    assert awake.call(scenarios.cancelCalls) == ["agreed", True] * 3


def test_lists_over_mcp_wait_for_tools_that_are_still_coming(app):
    assert app.call(scenarios.listWhileWaitingForTools) == ["late"]
    assert app.console == []


def test_a_wait_that_never_ends_times_out(visit):
    visit.page.clock.install()
    visit.open(state="awake").run("""
        mc.waitForToolsUntil(deferred().promise);
        const client = wire();
        window.list = client.request("tools/list");
        await client.request("ping");
    """)
    visit.page.clock.run_for(5000)
    assert visit.run("return (await list).result.tools") == []
    assert visit.console == ["warning: pywebmcp: Gave up on waitForToolsUntil after 5 seconds."]
