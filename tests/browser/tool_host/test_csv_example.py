"""The CSV example, as a visitor and an agent use it together."""

import re

import pytest
from playwright.sync_api import expect

from pywebmcp.devtools.testing.fixture import ToolFailed
from support.site import ROOT

EXAMPLE = ROOT / "examples/csv"
UNITS = 'SELECT sum("Units") FROM data'


def test_an_agent_queries_the_visitors_file_and_the_page_shows_the_answers(page, webmcp, site, tmp_path):
    def choose(name, content):
        (tmp_path / name).write_bytes(content)
        page.get_by_label("CSV file").set_input_files(tmp_path / name)

    def wait_for_table(heading):
        page.get_by_role("heading", name=heading).wait_for()
        page.locator("progress").wait_for(state="hidden")

    for path in EXAMPLE.glob("*.*"):
        site.add(path.name, path.read_bytes())
    page.goto(f"{site.origin}/index.html")
    assert [path for path in site.requests if path.startswith("/webmcp/")] == ["/webmcp/webmcp.js"]
    with pytest.raises(ToolFailed, match="No file is open"):
        webmcp.call("describe_table")
    assert len(page.workers) == 1

    # The total counts, with a warning, until the visitor leaves it out.
    page.get_by_role("button", name="Try a sample").click()
    wait_for_table("sample.csv: 11 rows")
    [warning] = webmcp.call("query", sql=UNITS).data["warnings"]
    assert "Line 16 looks like a total" in warning
    expect(page.locator("#answers .warning")).to_have_text(warning)
    page.get_by_label("Count line 16").uncheck()
    wait_for_table("sample.csv: 10 rows")
    expect(page.get_by_label("Count line 16")).to_be_focused()
    answer = webmcp.call("query", sql=UNITS).data
    assert answer == {"columns": ['sum("Units")'], "rows": [[2434]], "truncated": False, "warnings": []}

    with pytest.raises(ToolFailed, match="no such column"):
        webmcp.call("query", sql='SELECT sum("Sales") FROM data')
    expect(page.locator("#answers .problem")).to_contain_text("no such column")
    webmcp.call("query", sql="SELECT 1e300, 1 << 60")
    expect(page.locator("#answers .problem")).to_have_count(0)

    requests = []
    page.on("request", requests.append)
    choose("menu.csv", "name;price\r\n<b>Café</b>;1,500\r\nTea;\r\n".encode("cp1252"))
    expect(page.locator("#message")).to_contain_text("menu.csv: This file is not UTF-8 text")
    with pytest.raises(ToolFailed, match="No file is open"):
        webmcp.call("query", sql="SELECT 1")
    page.get_by_label("Encoding").select_option("cp1252")
    page.get_by_label("Decimal mark").select_option(",")
    wait_for_table("menu.csv: 2 rows")
    page.get_by_role("button", name="Run").click()
    expect(page.locator("#answers td")).to_have_text(["<b>Café</b>", "1.5", "Tea", ""])
    assert [column["kind"] for column in webmcp.call("describe_table").data["columns"]] == ["text", "decimal"]

    # The next file has neither that decimal mark nor line 16 left out, and it comes in several pieces.
    choose("units.csv", b"item,Units\n" + (b"x" * 5000 + b',"$1,200"\n') * 199 + b"y,$0.50\n")
    wait_for_table("units.csv: 200 rows")
    assert webmcp.call("query", sql=UNITS).data["rows"] == [[199 * 1200 + 0.5]]

    choose("units.csv", b"item,Units\na,2\nb,3\nc,5\n")
    wait_for_table("units.csv: 3 rows")
    page.get_by_role("button", name="Keep 1 marked row").click()
    wait_for_table("units.csv: 3 rows")
    answer = webmcp.call("query", sql=UNITS).data
    assert (answer["rows"], answer["warnings"]) == ([[10]], [])
    assert requests == []


def test_the_tutorial_quotes_the_examples_files():
    tutorial = (ROOT / "docs/tutorial.md").read_text("utf-8")
    quotes = re.findall(r"<!-- from (\S+) -->\n```\w+\n(.*?)```", tutorial, re.DOTALL)
    assert len(quotes) == len(re.findall(r"```(?:python|html|js)\n", tutorial)) > 0
    for name, quote in quotes:
        lines = [line.strip() for line in (EXAMPLE / name).read_text("utf-8").splitlines()]
        assert "\n".join(map(str.strip, quote.splitlines())) in "\n".join(lines)
