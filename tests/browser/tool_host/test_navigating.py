"""Python tools in a page whose address changes."""

import pytest

from support.visit import PAGES, Scenarios

scenarios = Scenarios(__file__)


@pytest.mark.parametrize("thread", ["page", "worker"])
def test_a_page_that_pushed_a_state_finds_its_file_and_answers_all_calls_before_it_leaves(
    visit, site, thread
):
    site.add("/tools.py", (PAGES / "navigating_tools.py").read_text("utf-8"))
    site.add("/rows/4", "<!doctype html>")
    visit.open(attributes=f'data-webmcp-python="tools.py" data-webmcp-thread="{thread}"')
    visit.run("history.pushState(null, '', '/orders/7'); await WebMCP.start()")

    visit.run("mc.unregisterTool('add_row')")
    assert "remove it in Python" in visit.logged('"add_row" stays registered')

    visit.call(scenarios.addRows, 5)
    visit.page.wait_for_url("**/rows/4")
    assert visit.run("return JSON.parse(sessionStorage.answers)") == ["0", "1", "2", "3", "4"]
