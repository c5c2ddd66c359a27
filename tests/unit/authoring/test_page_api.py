"""`pywebmcp.page`, against `FakePage`."""

import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date

import pytest
from pydantic import BaseModel, Field

from pywebmcp import ToolError, page
from pywebmcp.core import current, exposed
from pywebmcp.testing import FakePage, PageError


def run(work):
    # Playwright's fixtures leave an event loop running in the main thread.
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, work).result()


@pytest.fixture
def fake(monkeypatch):
    monkeypatch.setattr(exposed, "functions", {})
    with FakePage() as fake:
        fake.expose("echo", lambda value: value)
        yield fake


class Photo(BaseModel):
    taken_on: date = Field(alias="takenOn")
    data: bytes


@dataclass
class Album:
    photos: tuple[Photo, ...]


CYCLE = []
CYCLE.append(CYCLE)


def test_values_cross_as_json_or_bytes(fake):
    lookalike = [{"$bytes": "AA=="}, {"$$bytes": b"", "bytes": 1}]
    assert run(page.call("echo", lookalike)) == lookalike
    album = Album((Photo(takenOn=date(2020, 1, 2), data=b"\xff"),))
    assert run(page.call("echo", {1: album})) == {
        "1": {"photos": [{"takenOn": "2020-01-02", "data": b"\xff"}]}
    }


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ([object()], "type object"),
        ({(1,): 1}, "key of type tuple"),
        (CYCLE, "cycle"),
        ({"a": float("nan")}, "NaN at (0.)?a"),
        ({"id": 2**63 - 1}, "9223372036854775807 at (0.)?id"),
    ],
)
def test_the_sender_refuses_other_values(fake, value, cause):
    with pytest.raises(TypeError, match=f"An argument of .*{cause}"):
        run(page.call("echo", value))
    fake.expose("get", lambda: value)
    with pytest.raises(TypeError, match=f"The result of .*{cause}"):
        run(page.call("get"))


def test_errors_cross_in_both_directions(fake):
    @page.expose
    async def relay(name):
        return await page.call(name)

    fake.expose("fails", lambda: 1 / 0)
    with pytest.raises(PageError, match=r"^ToolError: division by zero$"):
        run(fake.call_python("relay", "fails"))
    with pytest.raises(PageError, match=r"LookupError: .* It exposes: echo, fails\."):
        run(fake.call_python("relay", "other"))
    with pytest.raises(PageError, match=r"It exposes: relay\."):
        run(fake.call_python("other"))
    with pytest.raises(TypeError, match="without parentheses"):
        page.expose("name")


def test_fetch_builds_the_request(fake):
    fake.respond("/items", "post", json={"id": 1}, headers={"ETag": "x"})
    params = {"page": 2, "tag": ["a b", "&"], "all": True, "none": None}
    response = run(page.fetch("/items?q=%7e&page=1#top", "post", params=params, json={"$bytes": 1}))
    [request] = fake.requests
    assert request.url == "/items?q=%7e&page=2&tag=a+b&tag=%26&all=true"
    assert (request.json, request.headers["Content-Type"]) == ({"$bytes": 1}, "application/json")
    assert (response.ok, response.json(), response.headers["etag"]) == (True, {"id": 1}, "x")
    run(page.fetch("/items", "POST", json=[], headers={"CONTENT-TYPE": "application/ld+json"}))
    assert dict(fake.requests[1].headers) == {"content-type": "application/ld+json"}
    with pytest.raises(ValueError, match="GET request cannot have json="):
        run(page.fetch("/items", json={}))
    with pytest.raises(AssertionError, match="no response for GET /items"):
        run(page.fetch("/items"))


def test_fetch_reports_failures_without_the_query(fake):
    def handle(request):
        if request.path == "/down":
            raise ConnectionError("offline")
        return fake.response(status=404, content=b"\xe9", headers={"Content-Type": "text/x; charset=latin-1"})

    fake.handler = handle
    response = run(page.fetch("/gone?token=1"))
    assert (response.ok, response.text) == (False, "é")
    with pytest.raises(ToolError, match=r"^/gone answered with status 404\.$"):
        response.raise_for_status()
    with pytest.raises(ToolError, match=r"^GET /down got no response: offline$"):
        run(page.fetch("/down?token=1"))


def test_fetch_follows_a_redirect_only_if_asked(fake):
    fake.respond("/api/orders", status=307, headers={"Location": "orders/"})
    fake.respond("/api/orders/", status=302, headers={"Location": "/sign-in?next=1"})
    fake.respond("/sign-in", "GET", text="Sign in")
    with pytest.raises(
        ToolError, match=r"^POST /api/orders was redirected.* may have acted.*follow_redirects"
    ):
        run(page.fetch("/api/orders?token=1", "POST", json=[1]))
    assert len(fake.requests) == 1
    response = run(page.fetch("/api/orders", "POST", json=[1], follow_redirects=True))
    assert (response.url, response.text) == ("/sign-in?next=1", "Sign in")
    sent = [(request.method, request.json) for request in fake.requests[1:]]
    assert sent == [("POST", [1]), ("POST", [1]), ("GET", None)]
    fake.respond("/loop", status=301, headers={"Location": "/loop"})
    with pytest.raises(ToolError, match="too many redirects"):
        run(page.fetch("/loop", follow_redirects=True))


def test_cookies_are_decoded(fake):
    fake.cookies = {"xtoken": "no", "token": "a=b; é+%41", "empty": ""}
    assert [run(page.cookie(name)) for name in ("token", "empty", "tok")] == ["a=b; é+%41", "", None]


@pytest.mark.parametrize("url", ["javascript:1", " JavaScript:1", "java\tscr\nipt:1", "\x01javascript\r:1"])
def test_navigate_refuses_scripts(fake, url):
    with pytest.raises(ValueError, match="refuses javascript:"):
        page.navigate(url)
    page.navigate("/search?q=javascript:1")
    assert fake.navigations == ["/search?q=javascript:1"]


def test_without_a_page_the_error_names_the_fake(monkeypatch):
    monkeypatch.setattr(current, "_default", None)
    with FakePage():
        page.navigate("/")
    with pytest.raises(RuntimeError, match="FakePage"):
        page.navigate("/")


def test_the_fake_needs_no_playwright():
    code = "import sys; sys.modules['playwright'] = None; from pywebmcp.testing import FakePage"
    subprocess.run([sys.executable, "-c", code], check=True)
