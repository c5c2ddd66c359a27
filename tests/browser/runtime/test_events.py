"""The guide's events, and `navigator.modelContextTesting`."""

import json


def test_toolcall_comes_first_and_may_answer(app):
    texts, heard, ran = app.run("""
        const heard = [], ran = [];
        for (const name of ["plain", "value", "promise", "refused", "unprevented"])
          mc.registerTool(tool(name, () => (ran.push(name), "executed")));
        mc.addEventListener("toolcall", (event) => {
          heard.push([event.name, event.arguments, ran.includes(event.name)]);
          if (event.name === "plain") return;
          if (event.name !== "unprevented") event.preventDefault();
          const answer = { content: [{ type: "text", text: "answered" }] };
          if (event.name !== "refused") event.respondWith(event.name === "promise" ? drained().then(() => answer) : answer);
        });
        const client = await connect(), texts = [];
        for (const name of [...await client.names(), "unregistered"]) texts.push(await client.text(name, { n: 1 }));
        return [texts, heard, ran];
    """)
    refused = 'The page refused the call to "refused".'
    assert texts == ["executed", "answered", "answered", refused, "executed", "answered"]
    assert [details for _, *details in heard] == [[{"n": 1}, False]] * 6
    assert ran == ["plain", "unprevented"]


def test_each_write_is_announced_on_both_faces_and_to_the_testing_callback(app):
    assert app.run("""
        const counts = [0, 0, 0], seen = [], stop = new AbortController();
        mc.addEventListener("toolschanged", () => counts[0]++);
        document.modelContext.addEventListener("toolschanged", () => counts[1]++, stop);
        testing.registerToolsChangedCallback(() => counts[2]++);
        for (const write of [
          () => mc.registerTool(tool("a")),
          () => mc.provideContext({ tools: [tool("b"), tool("c")] }),
          () => mc.unregisterTool("b"),
          () => mc.clearContext(),
        ]) {
          write();
          await Promise.all([mc, testing, document.modelContext].map((target) => once(target, "toolchange")));
          seen.push(counts.join());
        }
        stop.abort();
        return seen;
    """) == ["1,1,1", "2,2,2", "3,3,3", "4,4,4"]


def test_the_testing_api_lists_and_executes_with_json_text(app):
    listed, registered, result, failures = app.run("""
        mc.registerTool(tool("t", ({ n }) => ({ n }), { inputSchema: { properties: { n: { type: "number" } } } }));
        return [
          testing.listTools(),
          names(testing.getRegisteredTools()),
          await testing.executeTool("t", '{"n": 1}'),
          [await failure(() => testing.executeTool("u", "{}")), await failure(() => testing.executeTool("t", "{"))],
        ];
    """)
    schema = '{"type":"object","properties":{"n":{"type":"number"}}}'
    assert listed == [{"name": "t", "description": "The t tool", "inputSchema": schema}]
    assert registered == ["t"]
    assert json.loads(result)["structuredContent"] == {"n": 1}
    assert failures[0] == "UnknownError: Unknown tool: u"
    assert failures[1].startswith('UnknownError: The arguments for "t" are not JSON')


def test_mocks_and_history_apply_on_every_route(app):
    assert app.run("""
        mc.provideContext({ tools: [tool("a"), tool("b")] });
        const mock = (name) => testing.setMockToolResponse(name, { content: [{ type: "text", text: "mock" }] });
        const seen = [testing.getToolCalls()], before = Date.now();
        mock("a"); mock("b");
        const results = [await mc.callTool({ name: "a", arguments: { n: 1 } })];
        results.push(JSON.parse(await testing.executeTool("a", '{"n": 2}')));
        const [listed] = await document.modelContext.getTools();
        results.push(JSON.parse(await document.modelContext.executeTool(listed, { n: 3 })));
        const client = await connect(), both = async () => `${await client.text("a")} ${await client.text("b")}`;
        results.push(await client.callTool({ name: "a", arguments: { n: 4 } }));
        seen.push(results.map((result) => result.content[0].text).join());
        const isRecent = (time) => time >= before - 1 && time <= Date.now() + 1;
        seen.push(testing.getToolCalls().map((c) => c.toolName + c.arguments.n + isRecent(c.timestamp)).join());
        testing.clearToolCalls(); seen.push(testing.getToolCalls());
        testing.clearMockToolResponse("a"); seen.push(await both());
        testing.clearAllMockToolResponses(); seen.push(await both());
        mock("a"); testing.reset(); seen.push(testing.getToolCalls(), await both());
        return seen;
    """) == [[], "mock,mock,mock,mock", "a1true,a2true,a3true,a4true", [], "a mock", "a b", [], "a b"]


def test_history_keeps_the_latest_thousand(awake):
    assert awake.run("""
        mc.registerTool(tool("t"));
        for (let n = 0; n < 1005; n++) await mc.callTool({ name: "t", arguments: { n } });
        const calls = testing.getToolCalls();
        return [calls.length, calls[0].arguments.n];
    """) == [1000, 5]


def test_debug_logging_has_four_namespaces_and_the_bridge_is_in_view(visit):
    def namespaces(setting):
        visit.open(before=f"<script>localStorage.WEBMCP_DEBUG = '{setting}'</script>").console.clear()
        script = "mc.registerTool(tool('t')); await wire().call('t'); return [...__mcpBridge.tools.keys()]"
        assert visit.run(script) == ["t"]
        return {line.partition("[")[2].partition("]")[0] for line in visit.console}

    assert namespaces("*") == {"WebModelContext", "NativeAdapter", "MCPBridge", "ModelContextTesting"}
    assert namespaces("NativeAdapter, MCPBridge") == {"NativeAdapter", "MCPBridge"}
    assert visit.run("return __mcpBridge.server") == {"channel": "mcp-default", "state": "serving"}
