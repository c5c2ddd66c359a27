"""urllib, requests and httpx in a tool, on each thread."""

import gzip
from contextlib import closing

import pytest

from pywebmcp.host.builder.assemble import assemble
from support.site import ALLOW_ANY_ORIGIN, Site
from support.visit import PAGES, Visit

TOOLS = PAGES / "http_tools.py"
EVERY_BYTE = list(range(256))
ERRORS = {
    "urllib": ("URLError", "TimeoutError"),
    "requests": ("ConnectionError", "ReadTimeout"),
    "httpx": ("ConnectError", "ReadTimeout"),
    "async httpx": ("ConnectError", "ReadTimeout"),
}
MARKED_TEXTS = {
    "/utf-8": "é,a".encode("utf-8-sig"),
    "/ascii": b"\xef\xbb\xbfa",
    "/utf-16": "é,a".encode("utf-16"),
}


def echo(request):
    body = request.rfile.read(int(request.headers["Content-Length"]))
    request.send_response(201)
    request.send_header("X-Seen", f"{request.command} {request.headers['X-Token']}")
    request.end_headers()
    request.wfile.write(body)


@pytest.fixture(scope="module")
def http_site(bundle, tmp_path_factory):
    folder = tmp_path_factory.mktemp("http") / "bundle"
    assemble([TOOLS]).write(folder)
    with closing(Site(folder)) as site:
        site.add("/http_tools.py", TOOLS.read_text("utf-8"))
        site.add("/echo", echo)
        site.add("/zipped", gzip.compress(b"a" * 99), {"Content-Encoding": "gzip", **ALLOW_ANY_ORIGIN})
        site.add("/moved", b"", {"Location": "/zipped"}, 302)
        site.add("/empty", b"", status=204)
        site.add("/broken", b"why", status=500)
        site.add("/dropped", lambda request: None)
        site.add("/held", lambda request: site.closed.wait())
        for path, body in MARKED_TEXTS.items():
            site.add(path, body)
        yield site


def test_a_file_that_imports_the_libraries_is_recorded(http_site):
    [records] = http_site.bundle.glob("runtime/*/records.js")
    assert "plotting_backend" in records.read_text("utf-8")


@pytest.mark.parametrize("thread", ["page", "worker", "shared"])
def test_each_library_sends_through_the_browser(page, http_site, thread):
    origin, other = http_site.origin, http_site.other
    page.add_init_script("for (const name of ['Suspending', 'promising']) delete WebAssembly[name]")
    attributes = f'data-webmcp-python="/http_tools.py" data-webmcp-thread="{thread}"'
    visit = Visit(page, http_site).open(attributes=attributes, state="awake")

    def call(name, **arguments):
        result = visit.run(
            "return navigator.modelContext.callTool(given)", {"name": name, "arguments": arguments}
        )
        assert not result.get("isError"), result["content"][0]["text"]
        return result["structuredContent"]

    def answer(status, url, body, seen=None):
        return {"status": status, "url": url, "seen": seen, "body": list(body)}

    assert call("plotting_backend") == {"result": "agg"}
    for library, (failure, timeout) in ERRORS.items():

        def send(url, library=library, **options):
            return call("send", library=library, url=url, **options)

        assert send(f"{origin}/echo", body=EVERY_BYTE) == answer(201, f"{origin}/echo", EVERY_BYTE, "POST t")
        assert send(f"{origin}/moved") == answer(200, f"{origin}/zipped", b"a" * 99)
        assert send(f"{other}/zipped") == answer(200, f"{other}/zipped", b"a" * 99)
        assert send(f"{origin}/empty") == answer(204, f"{origin}/empty", b"")
        assert send(f"{origin}/broken") == answer(500, f"{origin}/broken", b"why")
        for url in (f"{other}/broken", f"{origin}/dropped", origin.replace("http:", "https:") + "/empty"):
            refused = send(f"{url}?token=secret")
            assert refused["error"] == failure
            assert f"GET {url} got no response" in refused["message"]
            assert "CORS" in refused["message"]
            assert "secret" not in refused["message"]
        if thread != "page" or library == "async httpx":
            assert send(f"{origin}/held", timeout=0.05)["error"] == timeout
        for path, body in MARKED_TEXTS.items():
            assert send(origin + path)["body"] == list(body)
