"""urllib, requests, httpx and `page.fetch` in a tool, on each thread, with and without JSPI."""

import gzip
from contextlib import closing
from dataclasses import dataclass
from itertools import count

import pytest

from pywebmcp.devtools.builder.assemble import assemble
from support.site import ALLOW_ANY_ORIGIN, Site
from support.visit import PAGES, Visit

TOOLS = PAGES / "http_tools.py"
EVERY_BYTE = list(range(256))
TOKEN = {"X-Token": "t"}
BLOCKING = ["urllib", "requests", "httpx"]
LIBRARIES = [*BLOCKING, "async_httpx"]
CLIENTS = [*LIBRARIES, "page"]
# In the order of CLIENTS, or of LIBRARIES.
ERRORS = {
    "no response": ["URLError", "ConnectionError", "ConnectError", "ConnectError"],
    "outcome unknown": ["RemoteDisconnected", "ConnectionError", "ReadError", "ReadError", "ToolError"],
    "redirect": ["URLError", "TooManyRedirects", "TooManyRedirects", "TooManyRedirects", "ToolError"],
    "timeout": ["TimeoutError", "ReadTimeout", "ReadTimeout", "ReadTimeout"],
}
MARKED_BODIES = {
    "/utf-8": "é,a".encode("utf-8-sig"),
    "/ascii": b"\xef\xbb\xbfa",
    "/utf-16": "é,a".encode("utf-16"),
    "/binary": bytes.fromhex("feff01020304"),
}


def echo(request):
    body = request.rfile.read(int(request.headers["Content-Length"]))
    request.send_response(201)
    request.send_header("X-Seen", f"{request.command} {request.headers['X-Token']}")
    request.end_headers()
    request.wfile.write(body)


def counter():
    numbers = count()

    def answer(request):
        request.send_response(200)
        request.send_header("Last-Modified", "Mon, 01 Jan 2001 00:00:00 GMT")
        request.send_header("Access-Control-Allow-Origin", "*")
        request.end_headers()
        request.wfile.write(bytes([next(numbers) % 128]))

    return answer


@pytest.fixture(scope="module")
def http_site(bundle, tmp_path_factory):
    folder = tmp_path_factory.mktemp("http") / "bundle"
    assemble([TOOLS]).write(folder)
    with closing(Site(folder)) as site:
        site.add("/http_tools.py", TOOLS.read_text("utf-8"))
        site.add("/echo", echo)
        site.add("/counter", counter())
        site.add("/zipped", gzip.compress(b"a" * 99), {"Content-Encoding": "gzip", **ALLOW_ANY_ORIGIN})
        site.add("/moved", b"", {"Location": "/zipped"}, 302)
        site.add("/away", b"", {"Location": f"{site.other}/zipped"}, 307)
        site.add("/empty", b"", status=204)
        site.add("/broken", b"why", status=500)
        site.add("/dropped", lambda request: request.rfile.read(int(request.headers["Content-Length"] or 0)))
        site.add("/held", lambda request: site.closed.wait())
        for path, body in MARKED_BODIES.items():
            site.add(path, body)
        yield site


@dataclass
class Tools:
    visit: Visit
    thread: str
    jspi: bool

    def call(self, name, **arguments):
        result = self.visit.run(
            "return navigator.modelContext.callTool(given)", {"name": name, "arguments": arguments}
        )
        assert not result.get("isError"), result["content"][0]["text"]
        return result["structuredContent"]

    def send(self, library, url, **options):
        url = self.visit.site.origin + url if url.startswith("/") else url
        return self.call("send", library=library, url=url, jspi=self.jspi, **options)

    def uses_fetch(self, library):
        return self.jspi or library in ("async_httpx", "page")


@pytest.fixture(
    scope="module",
    params=[("page", True), ("page", False), ("worker", True), ("shared", False)],
    ids=lambda param: f"{param[0]} {'with' if param[1] else 'without'} JSPI",
)
def tools(browser, http_site, request):
    thread, jspi = request.param
    with closing(browser.new_context()) as context:
        if not jspi:
            context.add_init_script(
                "for (const name of ['Suspending', 'promising']) delete WebAssembly[name]"
            )
        attributes = f'data-webmcp-python="/http_tools.py" data-webmcp-thread="{thread}" data-webmcp-user="a"'
        yield Tools(
            Visit(context.new_page(), http_site).open(attributes=attributes, state="awake"), thread, jspi
        )


def answer(status, url, body, seen=None):
    return {"status": status, "url": url, "seen": seen, "body": list(body)}


def test_a_file_that_imports_the_libraries_is_recorded(http_site):
    [records] = http_site.bundle.glob("runtime/*/records.js")
    assert "plotting_backend" in records.read_text("utf-8")


def test_matplotlib_draws_nothing_in_the_page(tools):
    assert tools.call("plotting_backend") == {"result": "agg"}


def test_each_library_sends_through_the_browser(tools, http_site):
    origin, other = http_site.origin, http_site.other
    for library in LIBRARIES:
        posted = tools.send(library, "/echo", method="POST", body=EVERY_BYTE, headers=TOKEN)
        assert posted == answer(201, f"{origin}/echo", EVERY_BYTE, "POST t")
        assert tools.send(library, f"{other}/zipped") == answer(200, f"{other}/zipped", b"a" * 99)
        assert tools.send(library, "/empty?a#top") == answer(204, f"{origin}/empty?a", b"")
        assert tools.send(library, "/broken") == answer(500, f"{origin}/broken", b"why")


def test_a_redirect_is_followed_only_where_the_caller_asks(tools, http_site):
    followed = answer(200, f"{http_site.origin}/zipped", b"a" * 99)
    for library, error in zip([*CLIENTS, "urllib3"], [*ERRORS["redirect"], "Redirected"], strict=True):
        refused = tools.send(library, "/moved?token=secret", follow=False)
        assert refused["error"] == error
        assert f"GET {http_site.origin}/moved was redirected" in refused["message"]
        assert tools.send(library, "/moved", follow=True) == followed
        by_default = followed if library in ("urllib", "urllib3", "requests") else refused
        assert tools.send(library, "/moved") == by_default


def test_headers_do_not_go_on_to_another_origin(tools, http_site):
    for library in filter(tools.uses_fetch, CLIENTS):
        http_site.requests.clear()
        assert "redirected" in tools.send(library, "/away", headers=TOKEN, follow=False)["message"]
        assert http_site.requests == ["/away"]


def test_no_response_comes_from_the_browsers_cache(tools, http_site):
    for url in (f"{http_site.origin}/counter", f"{http_site.other}/counter"):
        read = "await (await fetch(given)).text()"
        assert tools.visit.run(f"return ({read}) === ({read})", url), "The browser should cache this."
        for library in CLIENTS:
            first, second = tools.send(library, url), tools.send(library, url)
            if tools.uses_fetch(library) or url.startswith(http_site.origin):
                assert second["body"] == [(first["body"][0] + 1) % 128]
            else:
                assert "may have come from the browser's cache" in second["message"]


def test_bytes_arrive_exactly_or_not_at_all(tools):
    for library in CLIENTS:
        for path, body in MARKED_BODIES.items():
            received = tools.send(library, path)
            if tools.uses_fetch(library) or tools.thread != "page":
                assert received["body"] == list(body)
            else:
                assert "starts with a byte order mark" in received["message"]


def test_what_the_browser_would_drop_is_refused_before_it_is_sent(tools, http_site):
    http_site.requests.clear()
    for library in CLIENTS:
        assert tools.send(library, "/empty", body=[1])["error"] == "ValueError"
        for name in ("Cookie", "Host", "Origin"):
            refused = tools.send(library, "/empty", headers={name: "other"})
            assert (refused["error"], f"the {name} header" in refused["message"]) == ("ValueError", True)
    body, *cookies = tools.call("refusals", url=f"{http_site.origin}/empty")["result"]
    assert "cannot send a body with GET" in body
    assert ["Remove the cookies" in message for message in cookies] == [True, True]
    assert http_site.requests == []


def test_a_failure_has_the_librarys_own_class_and_no_query(tools, http_site):
    origin, other = http_site.origin, http_site.other
    for library, error in zip(LIBRARIES, ERRORS["no response"], strict=True):
        for url in (f"{other}/broken", f"{origin}/dropped", origin.replace("http:", "https:") + "/empty"):
            refused = tools.send(library, f"{url}?token=secret")
            assert refused["error"] == error
            assert f"GET {url} got no response (" in refused["message"]
            assert "CORS" in refused["message"]
            assert "secret" not in refused["message"]


def test_a_post_that_gets_no_response_may_have_been_acted_on(tools, http_site):
    for library, error in zip(CLIENTS, ERRORS["outcome unknown"], strict=True):
        failed = tools.send(library, "/dropped", method="POST", body=[1])
        assert (failed["error"], "may have acted on it" in failed["message"]) == (error, True)


def test_a_request_times_out(tools):
    for library, error in zip(LIBRARIES, ERRORS["timeout"], strict=True):
        if tools.uses_fetch(library) or tools.thread != "page":
            assert tools.send(library, "/held", timeout=0.05)["error"] == error


def test_a_synchronous_tool_waits_through_jspi_and_can_be_cancelled(tools, http_site):
    http_site.requests.clear()
    assert tools.call("synchronous_get", url=f"{http_site.origin}/moved") == {"result": "TooManyRedirects"}
    if tools.jspi:
        assert http_site.requests == ["/moved"]
        page, call = (
            tools.visit.page,
            {"name": "synchronous_get", "arguments": {"url": f"{http_site.origin}/held?cancelled"}},
        )
        with page.expect_request("**/held?cancelled"):
            tools.visit.run(
                "window.abort = new AbortController(); mc.callTool(given, abort).catch(() => {})", call
            )
        with page.expect_event("requestfailed", lambda request: request.url.endswith("/held?cancelled")):
            tools.visit.run("abort.abort()")
