"""`pywebmcp.page` and `WebMCP.callPython`, on each thread."""

import json

import pytest

from support.site import read_json
from support.visit import PAGES, Scenarios, Visit

scenarios = Scenarios(__file__)
BODY = """<script>WebMCP.expose("echo", (value) => value); document.cookie = "token=a%20b"</script>"""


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


@pytest.mark.parametrize("thread", ["page", "worker", "shared"])
def test_python_and_the_page_use_each_other(visit, site, thread):
    site.add("/tools.py", (PAGES / "page_tools.py").read_text("utf-8"))
    site.add("/api/echo", echo_request)
    site.add("/api/empty", b"", status=204)
    site.add("/dropped", read_json)
    site.add("/held", lambda request: site.closed.wait())
    attributes = f'data-webmcp-python="/tools.py" data-webmcp-thread="{thread}" data-webmcp-user=ada'
    visit.open(BODY, attributes=attributes, before='<base href="/api/">')

    top_level = visit.run("return WebMCP.callPython('top_level')")
    assert ("only while a call runs" if thread == "shared" else "early") in top_level
    assert visit.run("return __pywebmcp.hasInterpreter()") is (thread == "page")
    assert visit.call(scenarios.roundTrip) == [
        r"({'view': b'\x00\xff', 'list': [b'\t\x00\xff', None], 'data': {'$bytes': 'AA=='}},)",
        [0, 255],
        {"$bytes": "AA=="},
    ]
    expected = [
        "Error: ZeroDivisionError: division by zero",
        'TypeError: An argument of callPython("divide") cannot be sent: it has a value of type Map.',
        'no function "missing". It exposes: top_level, divide, relay, post, name_after_holding.',
        "ToolError: No basket.",
        'TypeError: The result of "body" cannot be sent: it has a value of type HTMLBodyElement.',
        'LookupError: The page exposes no function "missing". It exposes: echo, throws, body.',
        "ToolError: POST /dropped got no response",
    ]
    for part, message in zip(expected, visit.call(scenarios.failures), strict=True):
        assert part in message
    seen = ["/api/echo?a=1&b=%C3%A9", "token=a%20b", "a b", "application/json", {"n": 1}]
    assert visit.call(scenarios.post, "echo?a=1") == [201, seen, [0, 255]]
    assert visit.call(scenarios.post, "empty") == [204, None, []]

    visit.run("document.querySelector('base').remove(); await WebMCP.start()")
    assert visit.run("return names(mc.listTools())") == ["hang", "leave"]
    with visit.page.expect_request("**/held"):
        visit.call(scenarios.hang)
    with visit.page.expect_event("requestfailed", lambda request: request.url.endswith("/held")):
        visit.run("abort.abort()")
    entries = visit.run("return history.length")
    for caller in ("client", "page"):
        visit.call(scenarios.leave, caller)
        visit.page.wait_for_url(f"**#{caller}")
        assert visit.run("return sessionStorage.order") == "leaving;navigate;"
    assert visit.run("return navigation.entries().some((entry) => entry.url.endsWith('#cancelled'))") is False
    assert visit.run("return history.length") == entries + 2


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
