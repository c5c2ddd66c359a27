"""`pywebmcp.page` and `WebMCP.callPython`, on each thread."""

import json

import pytest

from support.site import read_json
from support.visit import PAGES, Scenarios, Visit

scenarios = Scenarios(__file__)


def echo_request(request):
    seen = [
        request.path,
        *map(request.headers.get, ["Cookie", "X-Token", "Content-Type"]),
        read_json(request),
    ]
    request.send_response(201)
    request.send_header("X-Seen", json.dumps(seen))
    request.end_headers()
    request.wfile.write(b"\x00\xff")


def test_a_top_level_can_use_the_page_unless_its_worker_is_shared(started, thread):
    top_level = started.run("return WebMCP.callPython('top_level')")
    assert ("only while a call runs" if thread == "shared" else "early") in top_level


def test_bytes_go_to_python_and_back(started):
    assert started.call(scenarios.roundTrip) == [
        r"({'view': b'\x00\xff', 'list': [b'\t\x00\xff', None], 'data': {'$bytes': 'AA=='}},)",
        [0, 255],
        {"$bytes": "AA=="},
    ]


def test_a_failure_on_either_side_names_its_cause(started):
    started.site.add("/dropped", read_json)
    expected = [
        "Error: ZeroDivisionError: division by zero",
        'TypeError: An argument of callPython("divide") cannot be sent: it has a value of type Map.',
        'no function "missing". It exposes: top_level, divide, relay, post, name_after_holding, exposed.',
        "ToolError: No basket.",
        'TypeError: The result of "body" cannot be sent: it has a value of type HTMLBodyElement.',
        'LookupError: The page exposes no function "missing". It exposes: echo, throws, body.',
        "ToolError: POST /dropped got no response",
    ]
    for part, message in zip(expected, started.call(scenarios.failures), strict=True):
        assert part in message


def test_fetch_uses_the_pages_base_address_and_cookies(started):
    started.site.add("/api/echo", echo_request)
    seen = ["/api/echo?a=1&b=%C3%A9", "token=a%20b", "a b", "application/json", {"n": 1}]
    assert started.call(scenarios.post, "echo?a=1") == [201, seen, [0, 255]]


def test_a_response_without_a_body_has_empty_content(started):
    started.site.add("/api/empty", b"", status=204)
    assert started.call(scenarios.post, "empty") == [204, None, []]


def test_a_cancelled_call_aborts_its_fetch_and_does_not_navigate(started):
    started.site.add("/held", lambda request: started.site.closed.wait())
    with started.page.expect_request("**/held"):
        started.call(scenarios.hang)
    with started.page.expect_event("requestfailed", lambda request: request.url.endswith("/held")):
        started.run("abort.abort()")
    # Navigations keep their order, so the cancelled one would come before this one.
    started.run("mc.callTool({ name: 'leave', arguments: { url: '#later' } })")
    started.page.wait_for_url("**#later")
    assert not started.run("return navigation.entries().some((entry) => entry.url.endsWith('#cancelled'))")


@pytest.mark.parametrize("caller", ["client", "page"])
def test_a_tool_answers_before_it_navigates_and_adds_one_entry_to_the_history(started, caller):
    entries = started.run("return history.length")
    started.call(scenarios.leave, caller)
    started.page.wait_for_url(f"**#{caller}")
    assert started.run("return sessionStorage.order") == "leaving;navigate;"
    assert started.run("return history.length") == entries + 1


def test_a_call_to_a_shared_worker_uses_only_the_tab_that_made_it(native_visit, site):
    site.add("/tools.py", (PAGES / "page_tools.py").read_text("utf-8"))
    tabs = {"first": native_visit, "second": Visit(native_visit.page.context.new_page(), site)}
    for name, tab in tabs.items():
        tab.open(attributes='data-webmcp-python="/tools.py" data-webmcp-thread="shared" data-webmcp-user=ada')
        tab.call(scenarios.beginAsking, name)
    # Both calls are open, and the earlier one goes on first.
    for name, tab in tabs.items():
        assert tab.run("release(); return asked") == name

    first, second = tabs.values()
    address = second.page.url
    first.call(scenarios.leaveAsBrowsersAgent, site.add("/next", "<!doctype html>"))
    first.page.wait_for_url("**/next")
    assert "leaving" in first.run("return sessionStorage.result")
    assert second.run("return location.href") == address
