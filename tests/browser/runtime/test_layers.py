"""What is under us and beside us: our core, Chromium's, other polyfills, and other runtimes."""

import json

import pytest

from support.bridge import mcp_b
from support.visit import TAG

# Every server on the channel answers, so one answer means one server.
COUNT_ANSWERS = """
  let runs = 0;
  await (mc ?? document.modelContext).registerTool(tool("t", () => ({ content: [], runs: ++runs }), { inputSchema: { type: "object" } }));
  const client = wire();
  await client.call("t", {}, "one");
  await client.request("ping");
  return [client.heard.filter((message) => message.id === "one").length, runs];
"""


def test_cleanup_leaves_the_core_and_initialising_again_loads_nothing(app):
    assert app.run("""
        const core = document.modelContext, wrapper = mc;
        mc.registerTool(tool("old"));
        WebMCP.initializeWebModelContext({ transport: { tabServer: false } });
        const seen = [mc === wrapper, mc !== core, names(await core.getTools())];
        const client = await connect(), closed = gate();
        client.onclose = closed.resolve;
        WebMCP.cleanupWebModelContext();
        await closed.promise;
        seen.push(mc === core, await core.getTools(), typeof testing, typeof __mcpBridge, "callTool" in core);
        WebMCP.initializeWebModelContext();
        mc.registerTool(tool("new"));
        return [...seen, await (await connect()).names()];
    """) == [True, True, ["old"], True, [], "undefined", "undefined", False, ["new"]]
    assert sum(path.endswith(".wasm") for path in app.downloads) == 1


def test_cleanup_while_python_starts(visit):
    assert visit.open(libs=["clients"]).run("""
        mc.registerTool(tool("old"));
        const call = failure(() => mc.callTool({ name: "old" }));
        WebMCP.cleanupWebModelContext();
        const refused = await call;
        await drained();
        WebMCP.initializeWebModelContext();
        mc.registerTool(tool("new"));
        return [refused, await (await connect()).names()];
    """) == ["Error: The server was stopped.", ["new"]]


def test_the_browser_sees_and_calls_our_tools_without_python(native_visit):
    page = native_visit.open(libs=["schemas"]).page
    session = page.context.new_cdp_session(page)
    events = {name: [] for name in ("toolsAdded", "toolsRemoved", "toolResponded")}
    for name, heard in events.items():
        session.on(f"WebMCP.{name}", lambda event, heard=heard: heard.append(event))
    session.send("WebMCP.enable")

    def until(name):
        while not events[name]:
            native_visit.run("await drained()")
        return events[name].pop(0)

    native_visit.run("""
        await mc.registerTool(tool("t", ({ n }) => ({ n }), { inputSchema: { n: z3.number().default(4) } }));
        mc.registerResource({ uri: "app://r", name: "r", read() {} });
        testing.setMockToolResponse("t", "mock");
    """)
    (added,) = until("toolsAdded")["tools"]
    assert (added["name"], added["inputSchema"]["properties"]) == (
        "t",
        {"n": {"type": "number", "default": 4}},
    )
    session.send("WebMCP.invokeTool", {"frameId": added["frameId"], "toolName": "t", "input": {}})
    assert until("toolResponded")["output"] == {"n": 4}

    assert native_visit.run("""
        const context = document.modelContext, seen = [context instanceof ModelContext, mc !== context];
        WebMCP.cleanupWebModelContext();
        return [...seen, mc === context, Object.getOwnPropertyNames(context)];
    """) == [True, True, True, []]
    assert [tool["name"] for tool in until("toolsRemoved")["tools"]] == ["t"]
    assert native_visit.downloads == ["/webmcp/webmcp.js"]


def test_the_browsers_own_tools_are_served_over_mcp(native_visit, state):
    early = """<script>
      const stop = new AbortController(), result = { content: [{ type: "text", text: "early" }], isError: true };
      document.modelContext.registerTool(tool("early", () => result), stop);
    </script>"""
    child = native_visit.add("<script>document.modelContext.registerTool(tool('framed'))</script>", tag="")
    assert native_visit.open(before=early, libs=["clients"], state=state).run(
        """
        const client = await connect(), seen = [await client.names(), await client.callTool({ name: "early" })];
        seen.push(await failure(() => mc.registerTool(tool("early"))));
        const until = async (wanted) => {
          for (let changed = client.next("tools/list_changed"); `${await client.names()}` !== wanted; ) {
            await changed;
            changed = client.next("tools/list_changed");
          }
        };
        await Promise.all([client.next("tools/list_changed"), frame(given)]);
        await until("early,framed");
        seen.push(await client.text("framed"), names(testing.listTools()));
        const changed = client.next("tools/list_changed");
        stop.abort();
        await changed;
        return [...seen.map((item) => item.split?.(":")[0] ?? item), await client.names()];
        """,
        child,
    ) == [
        ["early"],
        {"content": [{"type": "text", "text": "early"}], "isError": True},
        "InvalidStateError",
        "framed",
        ["early", "framed"],
        ["framed"],
    ]


def test_the_browsers_forms_are_served_over_mcp(native_visit):
    form = """<form toolname=greet tooldescription=d toolautosubmit
      onsubmit="event.preventDefault(); event.respondWith(`Hi ${this.who.value}`)"><input name=who></form>"""
    script = (
        "const client = await connect(); return [await client.names(), await client.text('greet', given)]"
    )
    assert native_visit.open(form, libs=["clients"]).run(script, {"who": "Ann"}) == [["greet"], "Hi Ann"]


def test_a_tool_that_the_browser_refuses_for_lack_of_permission_stays_on_mcp(native_visit, site):
    register = "<script>document.modelContext.registerTool(tool('t'))</script>"
    child = native_visit.add(register, attributes=f'data-webmcp-allowed-origins="{site.origin}"')
    script = "const client = await connect({ iframe: await frame(given) }); return [await client.names(), await client.text('t')]"
    assert native_visit.open(tag="", libs=["clients"]).run(script, site.other + child) == [["t"], "t"]
    assert [line for line in native_visit.console if "pywebmcp" in line or "uncaught" in line] == []


def test_a_synchronous_list_that_python_could_add_to_is_followed_by_a_change(visit):
    assert visit.open("<form toolname=form tooldescription=d></form>").run("""
        const before = names(mc.listTools());
        await once(mc, "toolschanged");
        return [before, names(mc.listTools())];
    """) == [[], ["form"]]


def test_same_origin_frames_are_served_over_mcp_without_native_support(awake):
    child = awake.add("<script>mc.registerTool(tool('framed'))</script>")
    assert awake.run(
        """
        const client = await connect();
        const [iframe] = await Promise.all([frame(given), client.next("tools/list_changed")]);
        const seen = [await client.names(), await client.text("framed")];
        iframe.remove();
        return [...seen, await client.names()];
        """,
        child,
    ) == [["framed"], "framed", []]


@pytest.mark.parametrize("name", ["polyfill-2", "@mcp-b/webmcp-polyfill"])
def test_another_polyfill_is_wrapped_mirrored_into_and_put_back(visit, site, name):
    before = f"""{mcp_b(site, name)}<script>
      const inner = mc, innerTesting = testing;
      inner.registerTool(tool("theirs", () => ({{ content: [{{ type: "text", text: "below" }}] }})));
    </script>"""
    assert visit.open(before=before, libs=["clients"]).run("""
        await mc.registerTool(tool("ours"));
        const below = async () => names(await (inner.getTools?.() ?? innerTesting.listTools())).sort();
        const seen = [await below(), __mcpBridge.server.state];
        const client = await connect();
        seen.push(await client.names(), await client.text("theirs"));
        WebMCP.cleanupWebModelContext();
        return [...seen, mc === inner && testing === innerTesting, await below()];
    """) == [["ours", "theirs"], "asleep", ["ours", "theirs"], "below", True, ["theirs"]]


def test_a_frozen_context_of_the_pages_own_is_wrapped(visit):
    before = """<script>
      const held = new Map();
      const inner = navigator.modelContext = Object.freeze({
        registerTool: (tool) => void held.set(tool.name, tool),
        unregisterTool: (name) => void held.delete(name),
      });
    </script>"""
    assert visit.open(before=before, libs=["clients"]).run("""
        mc.provideContext({ tools: [tool("t")] });
        const seen = [await held.get("t").execute({}), await (await connect()).text("t")];
        WebMCP.cleanupWebModelContext();
        return [...seen, mc === inner, held.size];
    """) == ["t", "t", True, 0]


@pytest.mark.parametrize("order", ["before", "after"])
@pytest.mark.parametrize("name", ["global-1", "global-2", "@mcp-b/global"])
def test_beside_mcp_b_global_there_is_one_server(visit, site, name, order):
    theirs = mcp_b(site, name)
    visit.open(tag=theirs + TAG if order == "before" else TAG + theirs)
    assert visit.run(COUNT_ANSWERS) == [1, 1]
    assert any(path.endswith(".wasm") for path in visit.downloads) == (order == "after")


def test_python_tools_are_given_to_a_runtime_that_already_serves(visit, site):
    site.add("/tools.py", "from pywebmcp import tool\n@tool\ndef double(n: int) -> int: return 2 * n")
    visit.open(
        before=mcp_b(site, "@mcp-b/global"), attributes="data-webmcp-python=tools.py", libs=["clients"]
    )
    text = visit.run("await WebMCP.start(); return (await connect()).text('double', { n: 4 })")
    assert json.loads(text) == 8


def test_our_script_loaded_twice_is_one_runtime(visit):
    visit.open(tag=f'{TAG}{TAG}<script type="module" src="/webmcp/webmcp.mjs"></script>')
    assert visit.run(COUNT_ANSWERS) == [1, 1]
    assert visit.run(
        "(await import('/webmcp/webmcp.mjs')).cleanupWebModelContext(); return typeof testing"
    ) == ("undefined")
