"""The `webmcp` fixture."""

import os
import runpy
import subprocess
import sys

import pytest
from playwright.sync_api import Error as PlaywrightError

from pywebmcp.devtools.testing import playwright_internals
from pywebmcp.testing import PageError, RequestFailed, ToolFailed, WebMCP
from support.bridge import NAVIGATION_TOOLS, add_example, html, mcp_b
from support.site import ROOT

EXAMPLE = runpy.run_path(str(ROOT / "examples/todo/test_todo.py"))
ECHO = 'tool("echo", ({ name }) => say(name), takes("name"));'


@pytest.mark.parametrize("name", [name for name in EXAMPLE if name.startswith("test_")])
def test_the_examples_own_tests_pass(name, site, new_context):
    page = new_context(base_url=add_example(site, "todo").removesuffix("index.html")).new_page()
    site.add("/todo/", (ROOT / "examples/todo/index.html").read_text())
    EXAMPLE[name](page, WebMCP(page))


def test_it_follows_navigation_and_never_repeats_a_call(site, page, webmcp):
    page.goto(site.add("/travel", html(NAVIGATION_TOOLS + ECHO, mcp_b(site, "@mcp-b/global"))))
    assert webmcp.tools().keys() == {"go", "leave", "echo"}
    with pytest.raises(ToolFailed, match="The page navigated"):
        webmcp.call("leave")
    assert webmcp.call("echo", name="again").text == "again"
    assert site.requests.count("/left") == 1
    with pytest.raises(RequestFailed) as caught:
        webmcp.call("missing")
    assert caught.value.code == -32602


def test_a_silent_tool_is_cancelled(site, native_page):
    script = """
        tool("hang", (_, { signal }) => new Promise(() => {
          signal.onabort = () => tool("after", () => ({}));
        }));
    """
    native_page.goto(site.add("/hang", html(script)))
    webmcp = WebMCP(native_page)
    webmcp.wait_for_tool("hang")
    webmcp.timeout = 0.3
    with pytest.raises(PageError, match=r"did not answer tools/call in 0\.3 s"):
        webmcp.call("hang")
    assert WebMCP(native_page).wait_for_tool("after")["description"] == "The after tool."


def test_a_page_that_cannot_answer_says_why(site, page):
    page.goto(site.add("/plain", "Hello"))
    with pytest.raises(PageError, match="has no WebMCP API"):
        WebMCP(page, timeout=0.1).tools()
    page.goto(site.add("/echo", html(ECHO, mcp_b(site, "global-2"))))
    with pytest.raises(PageError, match="channel"):
        WebMCP(page, channel="other", timeout=0.1).tools()
    page.goto(site.add("/blocking", html("eval = () => { throw new Error('No robots'); };")))
    with pytest.raises(PageError, match=r"The tab cannot be used \(.*No robots"):
        WebMCP(page).tools()


def test_a_crash_is_not_mistaken_for_a_navigation(site, page, webmcp):
    page.goto(site.add("/crash", html(ECHO, mcp_b(site, "global-2"))))
    assert webmcp.call("echo", name="before").text == "before"
    with page.expect_event("crash"), pytest.raises(PlaywrightError):
        page.goto("chrome://crash")
    with pytest.raises(PageError, match="The tab closed or crashed"):
        webmcp.call("echo", name="after")
    with pytest.raises(PageError, match=r"The tab cannot be used \(.*crashed"):
        WebMCP(page).tools()


def test_a_pytest_without_playwright_is_not_disturbed(tmp_path):
    (tmp_path / "test_it.py").write_text(
        "import sys\n"
        "def test_it():\n"
        "    assert 'pywebmcp.devtools.testing.pytest_plugin' in sys.modules\n"
        "    assert not {'playwright', 'pydantic', 'mcp', 'jsonschema'} & sys.modules.keys()\n"
    )
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    line = [sys.executable, "-m", "pytest", "-p", "pywebmcp", "-W", "error"]
    subprocess.run(line, cwd=tmp_path, env=environment, check=True)


def test_playwright_still_has_the_private_api_that_the_fixture_uses(page):
    advice = "This Playwright has changed its internals. Adapt devtools/testing/playwright_internals.py."
    assert hasattr(page, "_impl_obj"), advice
    assert hasattr(page, "_sync"), advice

    async def double():
        inner = playwright_internals.async_page(page)
        await inner.wait_for_load_state("load", timeout=0)
        return await (await inner.evaluate_handle("n => ({ n })", 2)).evaluate("({ n }, by) => n * by", 2)

    assert playwright_internals.run(page, double()) == 4, advice


def test_a_handler_can_use_the_page_and_fail_the_test(site, page, webmcp):
    script = """
        const ask = () => context.createMessage({ messages: [], maxTokens: 9 });
        tool("write", async () => say((await ask()).content.text));
    """
    page.goto(site.add("/ask", html(script, "<title>Poem</title>" + mcp_b(site, "global-2"))))
    webmcp.on_sample = lambda params: pytest.fail("No sampling here")
    with pytest.raises(pytest.fail.Exception, match="No sampling here"):
        webmcp.call("write")
    webmcp.on_sample = lambda params: {
        "role": "assistant",
        "model": "any",
        "content": {"type": "text", "text": page.title()},
    }
    assert webmcp.call("write").text == "Poem"
