"""The CSV example, as a visitor and an agent use it together."""

import re

import pytest
from playwright.sync_api import expect

from pywebmcp.host.testing import ToolFailed
from support.site import ROOT

EXAMPLE = ROOT / "examples/csv"


def test_an_agent_queries_the_visitors_file_and_the_page_shows_the_answers(page, webmcp, site):
    for path in EXAMPLE.glob("*.*"):
        site.add(path.name, path.read_bytes())
    page.goto(f"{site.origin}/index.html")
    assert [path for path in site.requests if path.startswith("/webmcp/")] == ["/webmcp/webmcp.js"]
    with pytest.raises(ToolFailed, match="No file is open"):
        webmcp.call("describe_table")

    page.get_by_role("button", name="Try a sample").click()
    expect(page.get_by_role("heading", name="sample.csv: 10 rows")).to_be_visible()
    answer = webmcp.call("query", sql="SELECT Shop, sum(Units) FROM data GROUP BY Shop ORDER BY 2 DESC")
    assert answer.data["rows"] == [["Zürich", 1112], ["Lyon", 748], ["Köln", 574]]
    expect(page.locator("#answers td")).to_have_text(["Zürich", "1112", "Lyon", "748", "Köln", "574"])

    requests = []
    page.on("request", requests.append)
    content = "name;price\r\n<b>Café</b>;1,50\r\nTea;\r\n".encode("cp1252")
    page.get_by_label("CSV file").set_input_files(
        {"name": "menu.csv", "mimeType": "text/csv", "buffer": content}
    )
    expect(page.locator("#message")).to_contain_text("menu.csv: This file is not UTF-8 text")
    with pytest.raises(ToolFailed, match="No file is open"):
        webmcp.call("query", sql="SELECT 1")
    page.get_by_label("Encoding").select_option("cp1252")
    page.get_by_role("button", name="Run").click()
    expect(page.locator("#answers td")).to_have_text(["<b>Café</b>", "1.5", "Tea", ""])
    assert [column["kind"] for column in webmcp.call("describe_table").data["columns"]] == ["text", "decimal"]
    assert requests == []


def test_the_tutorial_quotes_the_examples_files():
    tutorial = (ROOT / "docs/tutorial.md").read_text("utf-8")
    quotes = re.findall(r"<!-- from (\S+) -->\n```\w+\n(.*?)```", tutorial, re.DOTALL)
    assert len(quotes) == len(re.findall(r"```(?:python|html|js)\n", tutorial)) > 0
    for name, quote in quotes:
        lines = [line.strip() for line in (EXAMPLE / name).read_text("utf-8").splitlines()]
        assert "\n".join(map(str.strip, quote.splitlines())) in "\n".join(lines)
