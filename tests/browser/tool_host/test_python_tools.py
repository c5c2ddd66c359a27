"""Python tools in a real page. A start takes seconds, so each test follows one page through several steps."""

import pytest
from playwright.sync_api import Error as PlaywrightError

from pywebmcp.host.testing import ToolFailed
from support.visit import PAGES, Scenarios

scenarios = Scenarios(__file__)


JAVASCRIPT_TOOL = """<script>
navigator.modelContext.registerTool({name: "ping", description: "Ping.", execute: () => "pong"});
</script>"""

TOOLS = (PAGES / "todo_tools.py").read_text("utf-8")


def page_with(site, files, body=JAVASCRIPT_TOOL):
    tag = f'<script src="/webmcp/webmcp.js" data-webmcp-python="{files}"></script>'
    return site.add("/app/index.html", f"<!doctype html>{tag}<body>{body}")


@pytest.fixture
def url(site):
    site.add("/app/shared.py", "todos = []")
    site.add("/app/tools.py", TOOLS.replace("\n", "\r\n").encode("utf-8-sig"))
    return page_with(site, "shared.py, tools.py")


@pytest.fixture
def errors(page):
    errors = []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    return errors


def test_a_file_saved_on_windows_serves_beside_the_javascript_tools(page, webmcp, url, site, errors):
    page.goto(url)
    assert set(webmcp.tools()) == {"ping", "add_todo", "crash", "archive", "look", "clear", "wait"}
    assert webmcp.call("add_todo", text="milk").data == {"result": 1}
    assert page.title() == "milk (low) é"
    own_call = "navigator.modelContext.callTool({name: 'add_todo', arguments: {text: 'tea'}})"
    assert page.evaluate(own_call)["structuredContent"] == {"result": 2}
    assert webmcp.tools()["look"]["_meta"] == {"shop/kind": "view"}
    assert webmcp.call("archive").data == {"result": ["a.txt"]}
    assert webmcp.call("look").data == {"missing": None, "data": {"a": [1, None, "1970-01-01T00:00:00.000Z"]}}

    with pytest.raises(ToolFailed, match=r"^Say what to do\.$"):
        webmcp.call("add_todo", text="")
    with pytest.raises(ToolFailed, match="priority: Input should be 'low' or 'high'"):
        webmcp.call("add_todo", text="x", priority="urgent")
    assert errors == []
    with pytest.raises(ToolFailed, match="failed with ZeroDivisionError"):
        webmcp.call("crash")
    (error,) = errors
    line = TOOLS.splitlines().index("    return 1 / 0") + 1
    assert f'"{site.origin}/app/tools.py", line {line}, in crash\n    return 1 / 0' in error


def test_the_same_tools_work_with_each_official_client(page, url, errors):
    page.goto(url)
    for name in ("clients", "helpers"):
        page.add_script_tag(url=f"/lib/{name}.js")
    page.evaluate("WebMCP.start()")
    for kind in ("modern", "v1", "v2"):
        assert page.evaluate(scenarios.useEveryFeature, [kind]) == {
            "cleared": "True Bye file:///work",
            "runs": 1,
            "logged": "Asking",
            "updated": "todo://1",
            "read": "milk",
            "completed": ["busy"],
            "prompt": "Plan a busy day.",
        }, kind
    assert errors == []


def test_chromiums_own_agent_sees_and_calls_a_python_tool(native_page, url):
    native_page.goto(url)
    # The browser's agent cannot start Python, so the script tag starts it when the page loads.
    native_page.wait_for_function("window.loaded")
    tools = {tool["name"]: tool for tool in native_page.webmcp.tools()}
    assert tools["add_todo"]["inputSchema"]["required"] == ["text"]
    assert native_page.webmcp.call_tool("add_todo", {"text": "milk"})["structuredContent"] == {"result": 1}


def test_run_python_takes_indented_text_and_keeps_its_names(page, webmcp, site):
    page.goto(site.add("/", '<!doctype html><script src="/webmcp/webmcp.js"></script>'))
    assert webmcp.tools() == {}
    assert not [path for path in site.requests if "authoring" in path]

    def run(source):
        page.evaluate("source => WebMCP.runPython(source)", source)

    run("factor = 3")
    run("""
        from pywebmcp import remove_tool, tool

        @tool
        def scale(number: int) -> int:
            return factor * number
    """)
    assert webmcp.call("scale", number=2).data == {"result": 6}
    assert [path for path in site.requests if "authoring" in path]
    with pytest.raises(PlaywrightError, match=r"runPython #3, line 1: .*my tool"):
        run("tool('my tool')(scale)")
    run("remove_tool('scale')")
    assert webmcp.tools() == {}


def test_missing_and_broken_files_say_so_and_the_rest_keeps_serving(page, webmcp, site, errors):
    declaring = "from pywebmcp import tool\n@tool\ndef {}() -> int: return 1\n"
    site.add("/app/broken.py", declaring.format("half") + "undefined_name\n")
    site.add("/app/good.py", declaring.format("whole"))
    page.goto(page_with(site, "broken.py,missing.py,good.py"))
    with pytest.raises(PlaywrightError, match=r"broken\.py, line 4: NameError: name 'undefined_name'"):
        page.evaluate("WebMCP.start()")
    assert set(webmcp.tools()) == {"ping", "whole"}
    assert webmcp.call("ping").text == "pong"
    assert any("broken.py, line 4" in error for error in errors)
    assert any("missing.py: the server answered 404" in error for error in errors)
