"""Playwright MCP and Chrome DevTools MCP use each kind of tool, on a site made with a tag helper."""

import json
import runpy
from pathlib import Path

import pytest

from support.agents import ChromeDevToolsMcp, PlaywrightMcp, start_agent
from support.frameworks import server
from support.site import ROOT

CHROMIUM = runpy.run_path(str(ROOT / "playwright.config.py"))["CHROMIUM"]


@pytest.fixture(scope="module")
def url():
    with server("-B", "-m", "flask", "run", "--port=0", cwd=Path(__file__).with_name("site")) as url:
        yield url


@pytest.fixture(scope="module", params=[PlaywrightMcp, ChromeDevToolsMcp])
def agent(request, browser_type, tmp_path_factory):
    chromium = CHROMIUM or browser_type.executable_path
    with start_agent(request.param, chromium, tmp_path_factory.mktemp("agent")) as agent:
        yield agent


def only_content(result):
    """Return the JSON in a result's text, which must be the result's one copy of it."""
    assert "structuredContent" not in result
    (block,) = result["content"]
    return json.loads(block["text"])


def test_the_allowed_tools_are_listed_when_a_navigation_ends(agent, url):
    for visit in ("first", "cached"):
        assert agent.navigate(f"{url}/?{visit}") == {"greet", "book", "count", "stock"}


def test_a_javascript_tool(agent, url):
    agent.navigate(url)
    assert agent.call("greet", name="Zoë") == "Hello, Zoë"


def test_a_form(agent, url):
    agent.navigate(url)
    assert agent.call("book", guests=3) == "Booked for 3"


def test_a_python_tool_in_the_page_gives_its_result_once(agent, url):
    agent.navigate(url)
    assert only_content(agent.call("count", text="one two")) == {"words": 2, "platform": "emscripten"}
    # The first call started Python, which took the tool over from its record.
    assert only_content(agent.call("count", text="one")) == {"words": 1, "platform": "emscripten"}


def test_a_backend_tool_has_the_visitors_cookies_and_gives_its_result_once(agent, url):
    agent.navigate(url)
    assert only_content(agent.call("stock", sku="tea")) == {"sku": "tea", "left": 7}
