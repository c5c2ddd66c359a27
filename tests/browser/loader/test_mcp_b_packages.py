"""MCP-B's React hooks and relay embed, unchanged."""

import pytest

from support.site import ROOT
from support.visit import Scenarios, shared_visit

scenarios = Scenarios(__file__)


@pytest.fixture(scope="module")
def react(browser, bundle):
    with shared_visit(browser, bundle) as visit:
        yield visit.open(libs=["clients", "react-hooks"])


@pytest.mark.parametrize("hooks", ["bare", "older", "newer"])
def test_react_hooks_register_once_under_strict_mode(react, hooks):
    assert react.restart().call(scenarios.mountAndUnmountHooks, hooks) == [
        ["greet"] if hooks == "bare" else ["greet", "ask", "notes"],
        "Hello, Ann",
        [],
    ]
    assert [line for line in react.console if not line.startswith(("info", "log"))] == []


def test_the_relay_embed_lists_calls_and_follows_changes(visit, site):
    embed = ROOT / "node_modules/@mcp-b/webmcp-local-relay/dist/browser/embed.js"
    site.add("/relay/embed.js", embed.read_text(encoding="utf-8"))
    # The real widget scans loopback ports. This one only passes on what the embed says.
    site.add("/relay/widget.html", '<script src="' + site.origin + '/lib/helpers.js"></script>')
    visit.open('<script>mc.registerTool(tool("t"))</script><script src="/relay/embed.js"></script>')
    widget = visit.page.wait_for_selector("iframe", state="attached").content_frame()
    widget.wait_for_function("window.deferred")
    assert widget.evaluate(scenarios.actAsRelayWidget, []) == [
        ["t"],
        [{"type": "text", "text": "t"}],
        ["t", "u"],
    ]
