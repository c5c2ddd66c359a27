"""How `consequentialHint` is listed to MCP clients."""

import pytest

from pywebmcp.mcp.hints import translate_consequential_hint

MARK = {"webmcp/consequentialHint": True}


@pytest.mark.parametrize(("given", "listed"), [(None, True), (True, True), (False, False)])
def test_the_authors_destructive_hint_and_meta_are_kept(given, listed):
    tool = {"annotations": {"consequentialHint": True, "destructiveHint": given}, "_meta": {"a/b": 1}}
    assert translate_consequential_hint(tool) == {
        "annotations": {"consequentialHint": True, "destructiveHint": listed},
        "_meta": {"a/b": 1, **MARK},
    }
    assert tool["_meta"] == {"a/b": 1}


@pytest.mark.parametrize("annotations", [None, "text", {}, {"consequentialHint": False}])
def test_other_tools_are_unchanged(annotations):
    assert translate_consequential_hint({"annotations": annotations}) == {"annotations": annotations}
