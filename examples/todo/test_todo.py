"""Serve this folder with `pywebmcp demo`, then run `pytest --base-url ADDRESS` here."""

import pytest
from playwright.sync_api import expect

from pywebmcp.testing import ToolFailed


def test_the_user_and_the_agent_share_one_list(page, webmcp):
    page.goto("./")
    milk = webmcp.call("add_todo", text="<b>milk</b>").data
    page.get_by_label("<b>milk</b>", exact=True).check()
    assert webmcp.call("list_todos", show="done").data == {"todos": [{**milk, "done": True}]}

    webmcp.call("remove_todo", id=milk["id"])
    expect(page.get_by_role("listitem")).to_have_count(0)
    with pytest.raises(ToolFailed, match="There is no item"):
        webmcp.call("complete_todo", id=milk["id"])


def test_nothing_is_cleared_without_consent(page, webmcp):
    page.goto("./")
    page.get_by_label("New item").fill("bread")
    page.get_by_role("button", name="Add").click()
    webmcp.on_elicit = lambda params: {"action": "decline"}
    assert webmcp.call("clear_todos").text == "Nothing was removed."
    expect(page.get_by_label("bread", exact=True)).to_be_visible()
