"""The in-page client on pages that have only the standard API, as Chromium 156 or as the draft defines it."""

import pytest

from pywebmcp.testing import RequestFailed, ToolFailed, WebMCP
from support.visit import Scenarios

scenarios = Scenarios(__file__)

CONTEXTS = {
    "chromium": ("native_visit", []),
    "wrapped chromium": ("native_visit", ["draft-tool"]),
    "w3c polyfill": ("visit", ["w3c-polyfill"]),
}
on_draft_contexts = pytest.mark.parametrize("app", ["wrapped chromium", "w3c polyfill"], indirect=True)


@pytest.fixture(params=CONTEXTS)
def app(request, browser):
    """A page and its frame, neither of which loads our script."""
    fixture, libs = CONTEXTS[request.param]
    visit = request.getfixturevalue(fixture)
    return visit.open(f"<iframe src={visit.add(libs=libs, tag='')}></iframe>", libs=libs, tag="")


def test_tools_are_listed_and_called_alike(app):
    app.call(scenarios.registerTools)
    webmcp = WebMCP(app.page)
    tools = webmcp.tools()
    assert tools["echo"] == {
        "name": "echo",
        "description": "The echo tool",
        "inputSchema": {"type": "object", "properties": {}},
    }
    assert tools["pay"]["annotations"]["destructiveHint"] is True
    assert tools["pay"]["_meta"] == {"webmcp/consequentialHint": True}
    for text in ("plain", '"quoted"', 'é "\\\n', "7"):
        assert webmcp.call("echo", value=text).text == text
    assert webmcp.call("echo", value=7).text == "7"
    assert webmcp.call("echo", value={"count": 2}).data == {"count": 2}
    assert webmcp.call("echo", value={"content": [{"type": "text", "text": "whole"}]}).text == "whole"
    with pytest.raises(ToolFailed, match=r"\w"):
        webmcp.call("throws")


def test_the_top_windows_tool_wins_a_repeated_name(app):
    app.call(scenarios.registerInBothWindows)
    webmcp = WebMCP(app.page)
    assert [webmcp.call(name).text for name in ("shared", "framed")] == ["top", "frame"]


@on_draft_contexts
def test_a_tool_whose_owner_is_unknown_is_left_out(app):
    app.call(scenarios.registerInBothWindows)
    app.call(scenarios.freezeToolList)
    webmcp = WebMCP(app.page)
    assert webmcp.tools().keys() == {"shared", "framed"}
    app.run("document.querySelector('iframe').remove()")
    assert webmcp.tools().keys() == {"shared"}


@on_draft_contexts
def test_a_tool_that_is_unregistered_after_the_listing_is_unknown(app):
    app.run(
        "window.owner = new AbortController(); await document.modelContext.registerTool(tool('t'), owner)"
    )
    app.call(scenarios.freezeToolList)
    app.run("owner.abort()")
    with pytest.raises(RequestFailed, match="Unknown tool: t"):
        WebMCP(app.page).call("t")


@pytest.mark.parametrize("app", ["w3c polyfill"], indirect=True)
def test_an_output_schema_is_passed_on(app):
    app.run("await document.modelContext.registerTool({ ...tool('t'), outputSchema: { type: 'object' } })")
    assert WebMCP(app.page).tools()["t"]["outputSchema"] == {"type": "object"}
