"""The contexts that we wrap (our polyfill, Chromium's, other polyfills), and other servers on the page."""

import json

import pytest

from support.bridge import mcp_b
from support.visit import TAG, Scenarios

scenarios = Scenarios(__file__)


def test_cleanup_leaves_the_polyfill_and_initialising_again_loads_nothing(app):
    assert app.call(scenarios.cleanUpAndInitializeAgain) == [
        True,
        True,
        ["old"],
        True,
        [],
        "undefined",
        "undefined",
        False,
        ["new"],
    ]
    assert sum(path.endswith("pyodide.asm.wasm") for path in app.downloads) == 1


def test_cleanup_while_python_starts(visit):
    assert visit.open(libs=["clients"]).call(scenarios.cleanUpDuringStart) == [
        "Error: The server was stopped.",
        ["new"],
    ]


def test_the_browser_sees_and_calls_our_tools_without_python(native_visit):
    page = native_visit.open(libs=["schemas"]).page
    session = page.context.new_cdp_session(page)
    events = {name: [] for name in ("toolsAdded", "toolsRemoved", "toolResponded")}
    for name, received in events.items():
        session.on(f"WebMCP.{name}", lambda event, received=received: received.append(event))
    session.send("WebMCP.enable")

    def next_event(name):
        while not events[name]:
            native_visit.run("await drained()")
        return events[name].pop(0)

    native_visit.run("""
        await mc.registerTool(tool("t", ({ n }) => ({ n }), { inputSchema: { n: z3.number().default(4) } }));
        mc.registerResource({ uri: "app://r", name: "r", read() {} });
        testing.setMockToolResponse("t", "mock");
    """)
    (added,) = next_event("toolsAdded")["tools"]
    assert (added["name"], added["inputSchema"]["properties"]) == (
        "t",
        {"n": {"type": "number", "default": 4}},
    )
    session.send("WebMCP.invokeTool", {"frameId": added["frameId"], "toolName": "t", "input": {}})
    assert next_event("toolResponded")["output"] == {"n": 4}

    assert native_visit.run("""
        const context = document.modelContext, seen = [context instanceof ModelContext, mc !== context];
        WebMCP.cleanupWebModelContext();
        return [...seen, mc === context, Object.getOwnPropertyNames(context)];
    """) == [True, True, True, []]
    assert [tool["name"] for tool in next_event("toolsRemoved")["tools"]] == ["t"]
    assert native_visit.downloads == ["/webmcp/webmcp.js"]


def test_the_browsers_own_tools_are_served_over_mcp(native_visit, state):
    early = """<script>
      window.earlyTool = new AbortController();
      const result = { content: [{ type: "text", text: "early" }], isError: true };
      document.modelContext.registerTool(tool("early", () => result), earlyTool);
    </script>"""
    child = native_visit.add("<script>document.modelContext.registerTool(tool('framed'))</script>", tag="")
    assert native_visit.open(before=early, libs=["clients"], state=state).call(
        scenarios.useNativeTools, child
    ) == [
        ["early"],
        {"content": [{"type": "text", "text": "early"}], "isError": True},
        "InvalidStateError",
        "framed",
        ["early", "framed"],
        ["framed"],
    ]


def test_the_browsers_forms_are_served_over_mcp(native_awake):
    form = """<form toolname=greet tooldescription=d toolautosubmit
      onsubmit="event.preventDefault(); event.respondWith(`Hi ${this.who.value}`)"><input name=who></form>"""
    script = (
        "const client = await connect(); return [await client.names(), await client.text('greet', given)]"
    )
    native_awake.run("document.body.innerHTML = given; await once(document.modelContext, 'toolchange')", form)
    assert native_awake.run(script, {"who": "Ann"}) == [["greet"], "Hi Ann"]


def test_a_tool_that_the_browser_refuses_for_lack_of_permission_stays_on_mcp(native_visit, site):
    register = "<script>document.modelContext.registerTool(tool('t'))</script>"
    child = native_visit.add(register, attributes=f'data-webmcp-allowed-origins="{site.origin}"')
    script = """
        const client = await connect({ iframe: await frame(given) });
        return [await client.names(), await client.text('t')];
    """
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
    assert awake.call(scenarios.addAndRemoveFrame, child) == [["framed"], "framed", []]


@pytest.mark.parametrize("name", ["polyfill-2", "@mcp-b/webmcp-polyfill"])
def test_another_polyfill_is_wrapped_mirrored_into_and_put_back(visit, site, name):
    before = f"""{mcp_b(site, name)}<script>
      window.inner = mc;
      window.innerTesting = testing;
      inner.registerTool(tool("theirs", () => ({{ content: [{{ type: "text", text: "wrapped" }}] }})));
    </script>"""
    assert visit.open(before=before, libs=["clients"]).call(scenarios.wrapAnotherPolyfill) == [
        ["ours", "theirs"],
        "asleep",
        ["ours", "theirs"],
        "wrapped",
        True,
        ["theirs"],
    ]


def test_a_frozen_context_of_the_pages_own_is_wrapped(visit):
    before = """<script>
      window.registered = new Map();
      window.inner = navigator.modelContext = Object.freeze({
        registerTool: (tool) => void registered.set(tool.name, tool),
        unregisterTool: (name) => void registered.delete(name),
      });
    </script>"""
    assert visit.open(before=before, libs=["clients"]).call(scenarios.wrapFrozenContext) == [
        "t",
        "t",
        True,
        0,
    ]


@pytest.mark.parametrize("order", ["before", "after"])
@pytest.mark.parametrize("name", ["global-1", "global-2", "@mcp-b/global"])
def test_beside_mcp_b_global_there_is_one_server(visit, site, name, order):
    theirs = mcp_b(site, name)
    visit.open(tag=theirs + TAG if order == "before" else TAG + theirs)
    assert visit.call(scenarios.countRepliesAndRuns) == [1, 1]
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
    assert visit.call(scenarios.countRepliesAndRuns) == [1, 1]
    assert visit.run(
        "(await import('/webmcp/webmcp.mjs')).cleanupWebModelContext(); return typeof testing"
    ) == ("undefined")


@pytest.fixture(params=["w3c-polyfill", "draft-tool"])
def draft(request, browser):
    """A visit, and the library that gives its pages the draft's API."""
    fixture = "visit" if request.param == "w3c-polyfill" else "native_visit"
    return request.getfixturevalue(fixture), request.param


def test_over_the_draft_a_frame_serves_only_its_own_and_its_descendants_tools(draft):
    visit, library = draft
    frames = visit.add(libs=[library]), visit.add(libs=[library], tag="")
    seen = visit.open(tag="", libs=[library, "clients"]).call(scenarios.listThroughFrame, *frames)
    assert seen == [["own", "child"], "own", "child", -32602, -32602]


@pytest.mark.parametrize("libs", [[], ["w3c-polyfill"]], ids=["ours", "w3c"])
def test_the_standard_api_lists_no_output_schema_that_a_python_result_would_break(visit, libs):
    assert visit.open(libs=[*libs, "clients"]).call(scenarios.callThroughStandardApi) == {
        "outputSchema": None,
        "result": {"content": [{"type": "text", "text": "2"}]},
        "nothing": "undefined",
        "overMcp": ["result"],
    }


@pytest.mark.parametrize("slot", ["document", "navigator"])
def test_a_context_needs_nothing_but_register_tool(visit, slot):
    visit.open(attributes="data-webmcp-auto-initialize=false", libs=["clients"])
    assert visit.call(scenarios.useMinimalContexts, slot) == {
        **{name: ["t", "t", "t", 1] for name in ("bare", "noPrototype", "frozen", "throwing")},
        **{name: ["t", "t", 1] for name in ("oddList", "ownerless")},
        "older": ["t", "t", "theirs", "t", 0],
    }
    assert visit.console == []


def test_the_polyfill_refuses_what_it_can_without_python(visit):
    errors = ["NotSupportedError"] * 2 + ["AbortError"] + ["InvalidStateError"] * 2
    assert visit.open().call(scenarios.refuseWithoutPython) == [errors, False]
    assert visit.downloads == ["/webmcp/webmcp.js"]
