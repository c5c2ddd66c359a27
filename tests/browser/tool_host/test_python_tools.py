"""Python tools in a real page, on each thread. A start takes seconds, so most tests share one page."""

from contextlib import closing

import pytest
from playwright.sync_api import Error as PlaywrightError

from pywebmcp.devtools.builder.assemble import assemble
from pywebmcp.devtools.testing.fixture import ToolFailed, WebMCP
from support.site import Site
from support.visit import PAGES, Scenarios, Visit

scenarios = Scenarios(__file__)

JAVASCRIPT_TOOL = "<script>mc.registerTool(tool('ping', () => 'pong'))</script>"
TOOLS = (PAGES / "todo_tools.py").read_text("utf-8")
DECLARING = "from pywebmcp import tool\n@tool\ndef {}() -> int: return 1\n"


def open_files(visit, thread, files, **parts):
    attributes = f'data-webmcp-python="{files}" data-webmcp-thread="{thread}" data-webmcp-user=ada'
    return visit.open(JAVASCRIPT_TOOL, attributes=attributes, **parts)


def run_python(visit, source):
    visit.run("await WebMCP.runPython(given)", source)


def errors(visit):
    return [line for line in visit.console if line.startswith(("error", "uncaught"))]


@pytest.fixture
def todos(started):
    """The shared page, with an empty list."""
    run_python(started, "import shared; shared.todos.clear()")
    return started


@pytest.fixture
def client(started):
    return WebMCP(started.page)


def test_a_file_saved_on_windows_serves_beside_the_javascript_tools(todos, client):
    assert set(client.tools()) >= {
        "ping",
        "add_todo",
        "crash",
        "archive",
        "look",
        "clear",
        "wait",
        "take_runs",
    }
    assert client.call("add_todo", text="milk").data == {"result": 1}
    own_call = "return mc.callTool({name: 'add_todo', arguments: {text: 'tea'}})"
    assert todos.run(own_call)["structuredContent"] == {"result": 2}


def test_a_tools_meta_is_listed(client):
    assert client.tools()["look"]["_meta"] == {"shop/kind": "view"}


def test_a_tool_can_use_the_standard_library(client):
    assert client.call("archive").data == {"result": ["a.txt"]}


def test_a_tool_error_and_bad_arguments_go_to_the_caller_and_not_to_the_console(todos, client):
    with pytest.raises(ToolFailed, match=r"^Say what to do\.$"):
        client.call("add_todo", text="")
    with pytest.raises(ToolFailed, match="priority: Input should be 'low' or 'high'"):
        client.call("add_todo", text="x", priority="urgent")
    assert errors(todos) == []


def test_a_traceback_in_the_console_has_the_files_address_and_line(todos, client):
    with pytest.raises(ToolFailed, match="failed with ZeroDivisionError"):
        client.call("crash")
    (error,) = errors(todos)
    line = TOOLS.splitlines().index("    return 1 / 0") + 1
    assert f'"{todos.site.origin}/app/tools.py", line {line}, in crash\n    return 1 / 0' in error


def test_js_has_the_document_on_the_pages_thread_and_elsewhere_points_to_page(todos, client, thread):
    if thread == "page":
        client.call("add_todo", text="milk")
        assert todos.page.title() == "milk (low) é"
        data = {"a": [1, None, "1970-01-01T00:00:00.000Z"]}
        assert client.call("look").data == {"missing": None, "data": data}
        return
    hint = "from pywebmcp import page"
    with pytest.raises(ToolFailed, match=rf"no js\.document\..*{hint}"):
        client.call("look")
    assert hint in todos.logged("in look")
    for source in ("js.window", "js.self.localStorage", "from js import alert", "import js.document"):
        with pytest.raises(PlaywrightError, match=hint):
            run_python(todos, f"import js\n{source}")
    for source in ("js.misspelt", "js.Math.document", "from os import document"):
        with pytest.raises(PlaywrightError) as raised:
            run_python(todos, source)
        assert hint not in raised.value.message
    run_python(todos, "assert not hasattr(js, 'document') and not hasattr(js, 'window')")


def test_the_same_tools_work_with_each_official_client(todos):
    for kind in ("modern", "v1", "v2"):
        assert todos.call(scenarios.useEveryFeature, kind) == {
            "cleared": "True Bye file:///work",
            "runs": 1,
            "logged": "Asking",
            "updated": "todo://1",
            "read": "milk",
            "completed": ["busy"],
            "prompt": "Plan a busy day.",
        }, kind
    assert errors(todos) == []


def test_mocks_toolcall_listeners_and_the_history_see_python_tools(todos):
    assert todos.call(scenarios.intercept) == {"texts": ["mocked", "heard b", "1"], "history": list("abc")}


@pytest.fixture
def numbers(todos):
    run_python(todos, (PAGES / "number_tools.py").read_text("utf-8"))
    yield todos
    run_python(todos, "for name in ('following', 'as_text'): remove_tool(name)")


def test_toolcall_follows_validation_and_its_response_must_fit_the_output_schema(numbers):
    seen, invalid, converted, misfit, fit = numbers.call(scenarios.listenToCalls)
    assert seen == [{"id": 3}, {"id": 4}, {"id": 5}]
    assert "id: Input should be a valid integer" in invalid
    assert (converted, fit) == ('{"id":4}', '{"id":0}')
    assert misfit.startswith("Invalid result from \"following\": id: 'x' is not of type 'integer'")


def test_no_caller_gets_a_rounded_integer(numbers, client):
    big = "1234567890123456789"
    for outcome in numbers.call(scenarios.askForLargeInteger, big):
        assert "the integer 1234567890123456790 at " in outcome
    assert client.call("as_text", id=big).text == big
    assert client.call("as_text", id=10**18).text == str(10**18)
    with pytest.raises(ValueError, match=f"the integer {big} at arguments.id"):
        client.call("as_text", id=int(big))
    rounded = numbers.run(f"return mc.callTool({{name: 'as_text', arguments: {{id: {big}}}}})")
    assert "id: JavaScript may have rounded this integer" in rounded["content"][0]["text"]


def test_print_and_logging_reach_the_console(todos):
    run_python(todos, "import logging; print('a', 'é', end=''); print(); logging.getLogger('x').error('b')")
    todos.logged("warning: b")
    assert todos.console == ["log: a é", "warning: b"]


def test_run_python_takes_indented_text_and_keeps_its_names(todos, client):
    names = set(client.tools())
    run_python(todos, "factor = 3")
    source = """
        from pywebmcp import remove_tool, tool

        @tool
        def scale(number: int) -> int:
            return factor * number
    """
    run_python(todos, source)
    assert client.call("scale", number=2).data == {"result": 6}
    with pytest.raises(PlaywrightError, match=r"runPython #\d+, line 1: .*my tool"):
        run_python(todos, "tool('my tool')(scale)")
    with pytest.raises(PlaywrightError, match=r'line 1: .*"ping" is already registered'):
        run_python(todos, "tool('ping')(scale)")
    run_python(todos, "remove_tool('scale')")
    assert set(client.tools()) == names
    assert client.call("ping").text == "pong"


# A missing file turns a shared worker into a dedicated one.
@pytest.mark.parametrize("thread", ["page", "worker"])
def test_missing_and_broken_files_say_so_and_the_rest_keeps_serving(visit, webmcp, site, thread):
    site.add("/broken.py", DECLARING.format("half") + "undefined_name\n")
    site.add("/good.py", DECLARING.format("whole"))
    open_files(visit, thread, "broken.py,missing.py,good.py")
    with pytest.raises(PlaywrightError, match=r"broken\.py, line 4: NameError: name 'undefined_name'"):
        visit.run("await WebMCP.start()")
    assert set(webmcp.tools()) == {"ping", "whole"}
    assert webmcp.call("ping").text == "pong"
    assert any("broken.py, line 4" in error for error in errors(visit))
    assert any("missing.py: the server answered 404" in error for error in errors(visit))


@pytest.mark.parametrize("thread", ["page", "worker"])
def test_chromiums_own_agent_sees_and_calls_a_python_tool(native_visit, thread):
    # The browser's agent cannot start Python, so the script tag starts it when the page loads.
    native_visit.site.add("/shared.py", "todos = []")
    native_visit.site.add("/tools.py", TOOLS)
    page = open_files(native_visit, thread, "shared.py, tools.py").page
    native_visit.call(scenarios.untilListed, "add_todo")
    tools = {tool["name"]: tool for tool in page.webmcp.tools()}
    assert tools["add_todo"]["inputSchema"]["required"] == ["text"]
    assert page.webmcp.call_tool("add_todo", {"text": "milk"})["content"][0]["text"] == "1"
    assert native_visit.call(scenarios.startedOnPage) == (thread == "page")


@pytest.fixture(scope="module")
def recorded_site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recorded")
    (folder / "tools.py").write_text(DECLARING.format("one"))
    assemble([folder / "tools.py"]).write(folder / "bundle")
    with closing(Site(folder / "bundle")) as site:
        site.add("/tools.py", DECLARING.format("one"))
        yield site


@pytest.mark.parametrize("thread", ["page", "shared"])
def test_a_recorded_tool_starts_python_at_its_first_call(native_page, recorded_site, thread):
    recorded_site.requests.clear()
    visit = open_files(Visit(native_page, recorded_site), thread, "tools.py")
    # Recorded tools are registered by the time of `load`.
    assert visit.run("return __mcpBridge.tools.has('one')")
    downloaded = sorted(path.rpartition("/")[2] for path in visit.downloads)
    assert downloaded == ["placeholders.js", "records.js", "webmcp.js"]
    result = native_page.webmcp.call_tool("one", {})
    assert result == {"content": [{"type": "text", "text": "1"}]}
    assert visit.call(scenarios.startedOnPage) == (thread == "page")
    assert visit.console == []


def test_run_python_needs_no_tools_file_and_only_then_is_pydantic_downloaded(visit, webmcp, site):
    visit.open()
    assert webmcp.tools() == {}
    assert not [path for path in site.requests if "authoring" in path]
    run_python(visit, DECLARING.format("one"))
    assert webmcp.call("one").data == {"result": 1}
    assert [path for path in site.requests if "authoring" in path]


def test_arguments_are_checked_ahead_of_toolcall_only_once_the_page_listens(visit):
    visit.site.add("/echo.py", "from pywebmcp import tool\n@tool\ndef echo(n: int) -> int: return n\n")
    open_files(visit, "page", "echo.py")
    listen = """let seen;
      const { addEventListener } = given === "unnoticed" ? EventTarget.prototype : mc;
      addEventListener.call(mc, "toolcall", (event) => { seen = event.arguments.n; }, { once: true });
      const { structuredContent } = await mc.callTool({ name: "echo", arguments: { n: "1" } });
      return [seen, structuredContent.result];"""
    assert visit.run(listen, "unnoticed") == ["1", 1]
    assert visit.run(listen, "noticed") == [1, 1]
