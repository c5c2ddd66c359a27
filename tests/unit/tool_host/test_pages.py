"""One tool host with several pages, as in a shared worker, and the time limits that it tells them."""

import pytest

TOOLS = """
from pywebmcp import notify_resource_updated, tool
from pywebmcp.core import current

calls = []

@tool
def count() -> str:
    calls.append(None)
    current.scope().page.write_console("log", str(len(calls)))
    return str(len(calls))
"""
TIMED = "from pywebmcp import tool\n@tool(timeout={})\ndef timed() -> None: ..."


@pytest.fixture
def pages(open_page):
    first = open_page()
    first.downloads.files["/counting.py"] = TOOLS
    first.run_files(["/counting.py"])
    second = open_page()
    second.run_files(["/counting.py"])
    return first, second


def test_files_run_once_and_each_call_knows_its_page(pages):
    first, second = pages
    assert first.downloads.fetched == ["/counting.py"]
    for page in (first, second, first):
        page.call("count")
    assert [[each["text"] for each in page.notifications] for page in pages] == [["1", "3"], ["2"]]


def test_changes_reach_every_page_that_has_not_left(pages):
    first, second = pages
    first.request("run_source", source=TIMED.format(None))
    assert list(second.registered) == ["count", "timed"]
    first.host.receive({"type": "disconnect"})
    source = "import pywebmcp; pywebmcp.remove_tool('timed'); pywebmcp.notify_resource_updated('a://b')"
    second.request("run_source", source=source)
    assert (list(first.registered), first.notifications) == (["count", "timed"], [])
    assert list(second.registered) == ["count"]
    assert second.notifications == [{"type": "resource_updated", "uri": "a://b"}]


def test_a_name_that_one_page_refuses_still_serves_the_others(pages):
    first, second = pages
    refusal = {"type": "registration_refused", "registrationId": second.registered["count"], "message": "No."}
    second.host.receive(refusal)
    assert second.run_files().endswith("No.")
    assert first.run_files() is None
    assert first.call("count")["structuredContent"] == {"result": "1"}


def test_a_later_page_learns_of_a_failed_file(open_page, caplog):
    for page in (open_page(), open_page()):
        assert page.run_files(["/gone.py"]) == "AuthorError: /gone.py answered 404."
    assert caplog.messages == ["/gone.py answered 404."] * 2


def test_a_call_tells_its_page_its_time_limit(loader):
    loader.request("run_source", source=TIMED.format(1.5))
    loader.call("timed")
    assert [(each["type"], each["seconds"]) for each in loader.notifications] == [("time_limit", 1.5)]


@pytest.mark.parametrize("timeout", ["0", "-1", "True", "'5'", "float('nan')", "float('inf')"])
def test_a_timeout_must_be_a_positive_number(loader, timeout):
    assert "timeout must be a number of seconds above 0" in loader.request(
        "run_source", source=TIMED.format(timeout)
    )
