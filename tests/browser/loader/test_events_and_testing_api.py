"""The `toolcall` and `toolschanged` events, `navigator.modelContextTesting`, and debug logging."""

import json

from support.visit import Scenarios

scenarios = Scenarios(__file__)


def test_toolcall_comes_first_and_may_answer(awake):
    texts, events, ran = awake.call(scenarios.handleToolcall)
    refused = 'The page refused the call to "refused".'
    assert texts == ["executed", "answered", "answered", refused, "executed", "answered"]
    assert [details for _, *details in events] == [[{"n": 1}, False]] * 6
    assert ran == ["plain", "unprevented"]


def test_each_change_notifies_both_contexts_and_the_testing_callback(app):
    assert app.call(scenarios.countChangeEvents) == ["1,1,1", "2,2,2", "3,3,3", "4,4,4"]


def test_the_testing_api_lists_and_executes_with_json_text(app):
    listed, registered, result, failures = app.call(scenarios.useTestingApi)
    schema = '{"type":"object","properties":{"n":{"type":"number"}}}'
    assert listed == [{"name": "t", "description": "The t tool", "inputSchema": schema}]
    assert registered == ["t"]
    assert json.loads(result)["structuredContent"] == {"n": 1}
    assert failures[0] == "UnknownError: Unknown tool: u"
    assert failures[1].startswith('UnknownError: The arguments for "t" are not JSON')


def test_mocks_and_history_apply_on_every_route(app):
    assert app.call(scenarios.useMocksAndHistory) == [
        [],
        "mock,mock,mock,mock",
        "a1true,a2true,a3true,a4true",
        [],
        "a mock",
        "a b",
        [],
        "a b",
    ]


def test_history_keeps_the_latest_thousand(awake):
    assert awake.run("""
        mc.registerTool(tool("t"));
        for (let n = 0; n < 1005; n++) await mc.callTool({ name: "t", arguments: { n } });
        const calls = testing.getToolCalls();
        return [calls.length, calls[0].arguments.n];
    """) == [1000, 5]


def test_debug_logging_has_four_namespaces_and_the_bridge_is_exposed(visit):
    def namespaces(setting):
        visit.open(before=f"<script>localStorage.WEBMCP_DEBUG = '{setting}'</script>").console.clear()
        script = "mc.registerTool(tool('t')); await wire().call('t'); return [...__mcpBridge.tools.keys()]"
        assert visit.run(script) == ["t"]
        return {line.partition("[")[2].partition("]")[0] for line in visit.console}

    assert namespaces("*") == {"WebModelContext", "NativeAdapter", "MCPBridge", "ModelContextTesting"}
    assert namespaces("NativeAdapter, MCPBridge") == {"NativeAdapter", "MCPBridge"}
    assert visit.run("return __mcpBridge.server") == {"channel": "mcp-default", "state": "serving"}
