"""The SQLite example, as a visitor and an agent use it together."""

import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from pywebmcp.devtools.testing.fixture import ToolFailed, WebMCP
from support.site import ROOT
from support.visit import shared_visit

ENDLESS = "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"
# One step that takes hours, so that only replacing the worker ends it.
STUCK = "SELECT instr(hex(zeroblob(9000000)), hex(zeroblob(4000000)) || 'x')"
START_QUERY = """(sql) => {
  window.controller = new AbortController();
  const call = navigator.modelContext.callTool({ name: "query", arguments: { sql } }, controller);
  window.outcome = call.then((result) => result.content[0].text, (error) => error.name);
}"""
# The file's size is the last thing that Python asks for before it runs a query on its copy.
RUN_UNTIL_BEGUN = """() => new Promise((resolve) => {
  const get = () => (delete File.prototype.size, resolve(), 0);
  Object.defineProperty(File.prototype, "size", { get, configurable: true });
  document.querySelector("form").requestSubmit();
})"""


@pytest.fixture(scope="module")
def webmcp(browser, bundle):
    with shared_visit(browser, bundle) as visit:
        for path in (ROOT / "examples/sqlite").glob("*.*"):
            visit.site.add(path.name, path.read_bytes())
        visit.page.goto(f"{visit.site.origin}/index.html")
        assert visit.downloads == ["/webmcp/webmcp.js"]
        webmcp = WebMCP(visit.page)
        with pytest.raises(ToolFailed, match="No file is open"):
            webmcp.call("read_schema")
        yield webmcp
        assert not [line for line in visit.console if line.startswith("uncaught")]


@pytest.fixture
def page(webmcp):
    count = webmcp.page.locator("article").count()
    webmcp.page.get_by_role("button", name="Try a sample").click()
    webmcp.page.locator("article").nth(count).wait_for()
    webmcp.page.get_by_text("sample.sqlite is open.").wait_for()
    return webmcp.page


def entry(page, sql):
    return page.locator("article", has_text=sql).first


def start(page, sql):
    page.evaluate(START_QUERY, sql)
    page.get_by_role("button", name="Stop").wait_for()


def wait_until_stopped(page, webmcp, sql):
    entry(page, sql).get_by_text("Stopped.").wait_for()
    assert webmcp.call("query", sql="SELECT count(*) FROM sales").data["rows"] == [[1095]]


def test_every_query_is_listed_as_text_and_nothing_is_sent(page, webmcp):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    assert [row[0] for row in webmcp.call("read_schema").data["rows"]] == ["shops", "sales"]
    for sql, reason in {
        "DELETE FROM sales": "read-only",
        "VACUUM INTO 'copy'": "read-only",
        'SELECT sum("<i>cent") FROM sales': "no such column",
    }.items():
        with pytest.raises(ToolFailed, match=reason):
            webmcp.call("query", sql=sql)
        expect(entry(page, sql).locator(".problem")).to_contain_text(reason)
    sql = "SELECT '<b>a</b>' AS '<u>', 9007199254740993, 1e999, NULL, value FROM json_each('[0.5]')"
    row = ["<b>a</b>", "9007199254740993", "inf", None, 0.5]
    assert webmcp.call("query", sql=sql).data["rows"] == [row]
    expect(entry(page, sql).locator("td")).to_have_text([*row[:3], "NULL", "0.5"])
    expect(entry(page, "DELETE")).to_contain_text("read-only")
    assert page.locator("article :is(b, i, u)").count() == 0
    assert requests == []


def test_the_visitor_stops_an_agents_query(page, webmcp):
    start(page, ENDLESS)
    page.get_by_role("button", name="Stop").click()
    assert page.evaluate("outcome") == "Stopped."
    wait_until_stopped(page, webmcp, ENDLESS)


def test_an_agent_cancels_its_query(page, webmcp):
    start(page, ENDLESS)
    page.evaluate("controller.abort()")
    wait_until_stopped(page, webmcp, ENDLESS)


def test_a_new_python_asks_for_the_file_again(page, webmcp):
    page.get_by_label("Run a query yourself").fill(STUCK)
    page.evaluate(RUN_UNTIL_BEGUN)
    [worker] = page.workers
    with worker.expect_event("close"):
        page.get_by_role("button", name="Stop").click()
    wait_until_stopped(page, webmcp, STUCK)


def test_another_file_takes_over_from_a_running_query(page, webmcp, tmp_path):
    path = tmp_path / "<b>.db"
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript("PRAGMA journal_mode = WAL; CREATE TABLE t AS SELECT zeroblob(1200000) b")
    content = path.read_bytes()
    start(page, ENDLESS)
    page.locator("#file").set_input_files(path)
    page.get_by_text("<b>.db is open.").wait_for()
    expect(entry(page, ENDLESS).locator("h2, p")).to_have_text(["sample.sqlite", "Stopped."])
    answer = webmcp.call("query", sql="SELECT b FROM t").data
    assert (answer["file"], answer["rows"]) == ("<b>.db", [["<BLOB of 1200000 bytes>"]])
    expect(entry(page, "FROM t").locator(".note")).to_have_text(answer["notes"])
    assert path.read_bytes() == content


def test_a_file_that_is_no_database_replaces_the_last_one(page, webmcp):
    page.locator("#file").set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": b"a,b"})
    expect(page.get_by_role("status")).to_contain_text("a.txt is not a SQLite database")
    with pytest.raises(ToolFailed, match="not a SQLite database"):
        webmcp.call("query", sql="SELECT * FROM sales")
