"""The CSV example, as a visitor and an agent use it together."""

import re

import pytest
from playwright.sync_api import expect

from pywebmcp.devtools.testing.fixture import ToolFailed, WebMCP
from support.site import ROOT
from support.visit import shared_visit

EXAMPLE = ROOT / "examples/csv"
UNITS = 'SELECT sum("Units") FROM data'


def open_example(visit):
    for path in EXAMPLE.glob("*.*"):
        visit.site.add(path.name, path.read_bytes())
    visit.page.goto(f"{visit.site.origin}/index.html")
    return visit


@pytest.fixture(scope="module")
def webmcp(browser, bundle):
    with shared_visit(browser, bundle) as visit:
        webmcp = WebMCP(open_example(visit).page)
        with pytest.raises(ToolFailed, match="No file is open"):
            webmcp.call("describe_table")
        assert len(visit.page.workers) == 1
        yield webmcp


@pytest.fixture
def sample(webmcp):
    """The shared page with its sample open. Nothing that a test then does may make a request."""
    page, requests = webmcp.page, []
    choose(page, "other.csv", b"a\n1\n2\n")
    wait_for_table(page, "other.csv: 2 rows")
    page.get_by_role("button", name="Try a sample").click()
    wait_for_table(page, "sample.csv: 11 rows")
    page.on("request", requests.append)
    yield page
    assert requests == []
    page.remove_listener("request", requests.append)


def choose(page, name, content):
    page.get_by_label("CSV file").set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})


def wait_for_table(page, heading):
    page.get_by_role("heading", name=heading).wait_for()
    page.locator("progress").wait_for(state="hidden")


def test_a_visit_does_not_start_python(visit):
    assert open_example(visit).downloads == ["/webmcp/webmcp.js"]


def test_a_total_counts_with_a_warning_until_the_visitor_leaves_it_out(sample, webmcp):
    [warning] = webmcp.call("query", sql=UNITS).data["warnings"]
    assert "Line 16 looks like a total" in warning
    expect(sample.locator("#answers .warning")).to_have_text(warning)
    sample.get_by_label("Count line 16").uncheck()
    wait_for_table(sample, "sample.csv: 10 rows")
    expect(sample.get_by_label("Count line 16")).to_be_focused()
    answer = webmcp.call("query", sql=UNITS).data
    assert answer == {"columns": ['sum("Units")'], "rows": [[2434]], "truncated": False, "warnings": []}


def test_a_failed_query_is_shown_until_one_succeeds(sample, webmcp):
    with pytest.raises(ToolFailed, match="no such column"):
        webmcp.call("query", sql='SELECT sum("Sales") FROM data')
    expect(sample.locator("#answers .problem")).to_contain_text("no such column")
    webmcp.call("query", sql="SELECT 1e300, 1 << 60")
    expect(sample.locator("#answers .problem")).to_have_count(0)


def test_the_visitors_settings_apply_to_one_file_only(sample, webmcp):
    sample.get_by_label("Count line 16").uncheck()
    wait_for_table(sample, "sample.csv: 10 rows")
    choose(sample, "menu.csv", "name;price\r\n<b>Café</b>;1,500\r\nTea;\r\n".encode("cp1252"))
    expect(sample.locator("#message")).to_contain_text("menu.csv: This file is not UTF-8 text")
    with pytest.raises(ToolFailed, match="No file is open"):
        webmcp.call("query", sql="SELECT 1")
    sample.get_by_label("Encoding").select_option("cp1252")
    sample.get_by_label("Decimal mark").select_option(",")
    wait_for_table(sample, "menu.csv: 2 rows")
    sample.get_by_role("button", name="Run").click()
    expect(sample.locator("#answers td")).to_have_text(["<b>Café</b>", "1.5", "Tea", ""])
    assert [column["kind"] for column in webmcp.call("describe_table").data["columns"]] == ["text", "decimal"]

    # The next file has neither that decimal mark nor line 16 left out, and it comes in several pieces.
    choose(sample, "units.csv", b"item,Units\n" + (b"x" * 5000 + b',"$1,200"\n') * 199 + b"y,$0.50\n")
    wait_for_table(sample, "units.csv: 200 rows")
    assert webmcp.call("query", sql=UNITS).data["rows"] == [[199 * 1200 + 0.5]]


def test_the_visitor_can_keep_a_row_that_looks_like_a_total(sample, webmcp):
    choose(sample, "units.csv", b"item,Units\na,2\nb,3\nc,5\n")
    wait_for_table(sample, "units.csv: 3 rows")
    sample.get_by_role("button", name="Keep 1 marked row").click()
    wait_for_table(sample, "units.csv: 3 rows")
    answer = webmcp.call("query", sql=UNITS).data
    assert (answer["rows"], answer["warnings"]) == ([[10]], [])


def test_the_tutorial_quotes_the_examples_files():
    tutorial = (ROOT / "docs/tutorial.md").read_text("utf-8")
    quotes = re.findall(r"<!-- from (\S+) -->\n```\w+\n(.*?)```", tutorial, re.DOTALL)
    assert len(quotes) == len(re.findall(r"```(?:python|html|js)\n", tutorial)) > 0
    for name, quote in quotes:
        lines = [line.strip() for line in (EXAMPLE / name).read_text("utf-8").splitlines()]
        assert "\n".join(map(str.strip, quote.splitlines())) in "\n".join(lines)
