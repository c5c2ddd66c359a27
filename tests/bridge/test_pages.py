"""The bridge on pages of every kind, and across navigations and crashes."""

import signal
import threading

import mcp_types as types
import pytest

from support.bridge import NAVIGATION_TOOLS, TOOLS_CHANGED, bridge_to, html, mcp_b, page_script

ECHO = 'tool("echo", ({ text }) => say(text), takes("text"));'
LONG = "x" * 70


async def sample(context, params):
    return types.CreateMessageResult(role="assistant", content=types.TextContent(text="a poem"), model="any")


@pytest.fixture(scope="module")
def bridge(site):
    url = site.add("/home", html(NAVIGATION_TOOLS + ECHO))
    # The same server under another name is another origin.
    trusted = site.origin.replace("http://127.0.0.1", "LOCALHOST")
    with bridge_to(url, "--allow-origin", f"{trusted}/", sampling_callback=sample) as bridge:
        yield bridge


def visit(bridge, site, script, head=""):
    bridge.go(site.add(f"/page{len(site.requests)}", html(NAVIGATION_TOOLS + script, head)))


@pytest.mark.parametrize("head", ["", "<script src=/lib/draft-tool.js></script>"], ids=["chromium", "draft"])
def test_a_page_with_only_the_native_api_is_served(bridge, site, head):
    visit(
        bridge,
        site,
        ECHO
        + """
        tool("object", () => ({ count: 2 }));
        tool("throws", () => { throw new Error("no"); });
        tool("broken", () => ({ content: [{ type: "image" }] }));
        tool("more", async () => (await tool("added", () => "new"), "done"));
        tool("pay", () => "paid", { annotations: { consequentialHint: true } });
        """,
        head,
    )
    pay = bridge.tools()["pay"]
    assert (pay.annotations.destructive_hint, pay.meta) == (True, {"webmcp/consequentialHint": True})
    assert bridge.tools()["echo"].input_schema["properties"] == {"text": {"type": "string"}}
    assert bridge.call("echo", text='é "</script>" 😀') == 'é "</script>" 😀'
    assert bridge.call_tool("object").structured_content == {"count": 2}
    assert bridge.failure("throws")
    assert "not valid MCP" in bridge.failure("broken")
    assert bridge.list_resources().resources == bridge.list_prompts().prompts == []
    bridge.clear_notifications()
    bridge.call("more")
    bridge.wait_for(TOOLS_CHANGED)
    assert bridge.call("added") == "new"


@pytest.mark.parametrize("package", [None, "global-1", "global-2", "@mcp-b/global"])
def test_a_call_interrupted_by_navigation_gets_one_answer_and_is_not_sent_again(bridge, site, package):
    visit(bridge, site, ECHO, mcp_b(site, package) if package else "")
    before = site.requests.count("/left")
    bridge.clear_notifications()
    assert "The page navigated before it answered" in bridge.failure("leave")
    bridge.wait_for(TOOLS_CHANGED)
    assert bridge.call("echo", text="back") == "back"
    assert site.requests.count("/left") == before + 1


def test_resources_and_sampling_of_mcp_b_pass_through(bridge, site):
    script = """
        const contents = [{ uri: "app://a", text: "A" }];
        context.registerResource({ uri: "app://a", name: "a", read: () => ({ contents }) });
        const ask = () => context.createMessage({ messages: [], maxTokens: 9 });
        tool("write", async () => say((await ask()).content.text));
    """
    visit(bridge, site, script, mcp_b(site, "global-2"))
    assert bridge.read_resource("app://a").contents[0].text == "A"
    assert bridge.call("write") == "a poem"


def test_awkward_tools_get_aliases_and_do_not_break_the_list(bridge, site):
    script = f"""
        tool("cart.add", () => "dot"); tool("cart_add", () => "plain"); tool("{LONG}", () => "long");
        tool("array", () => "", {{ inputSchema: {{ type: "array" }} }});
    """
    visit(bridge, site, script)
    by_title = {tool.title or name: name for name, tool in bridge.tools().items()}
    assert by_title.keys() == {"go", "leave", "cart.add", "cart_add", LONG}
    assert [bridge.call(by_title[name]) for name in ("cart.add", "cart_add", LONG)] == [
        "dot",
        "plain",
        "long",
    ]
    assert "Tool 'array' is left out" in bridge.stderr


def test_a_runtime_that_loads_late_takes_over(bridge, site):
    visit(bridge, site, page_script("late_runtime.js"))
    bridge.call("load", html=mcp_b(site, "global-2"))
    assert bridge.call("late", url=bridge.url) == "going"
    while "echo" not in bridge.tools():
        bridge.wait_for(TOOLS_CHANGED)


def test_another_origin_offers_nothing_until_the_page_comes_back(bridge, site):
    def hold(request):
        release.wait()
        request.send_error(404)

    release = threading.Event()
    site.add("/hold", hold)
    site.add("/away", html(f'{ECHO} fetch("/hold").then(() => location.assign("{bridge.url}"));'))
    try:
        bridge.go(f"{site.other}/away")
        assert bridge.tools() == {}
        assert f"--allow-origin {site.other}" in bridge.failure("echo", text="secret")
        bridge.clear_notifications()
    finally:
        release.set()
    bridge.wait_for(TOOLS_CHANGED)
    assert bridge.call("echo", text="home") == "home"


def test_an_allowed_origin_offers_its_tools(bridge, site):
    url = site.add("/trusted", html(NAVIGATION_TOOLS + 'tool("where", () => location.hostname);'))
    bridge.go(url.replace("127.0.0.1", "localhost"))
    assert bridge.call("where") == "localhost"


def test_a_crash_answers_the_running_call_and_the_page_is_opened_again(bridge, site):
    running = site.inbox("/running")
    report = 'fetch("/running", { method: "POST", body: "1" })'
    visit(bridge, site, f'tool("crash", () => new Promise(() => {report}));')
    call = bridge.portal.start_task_soon(bridge.client.call_tool, "crash")
    running.get()
    # This kills idle renderers too. Until the browser has noticed, it can give one of them to the next tab.
    bridge.signal("--type=renderer", signal.SIGKILL)
    assert call.result().is_error
    assert "The tab crashed before it answered" in call.result().content[0].text
    assert bridge.call("echo", text="again") == "again"
