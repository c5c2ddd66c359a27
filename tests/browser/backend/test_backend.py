"""A page with an MCP server as its backend."""

import gzip
import json
import queue
import threading

import pytest

from support.backends import SmallBackend, call, check_real_server, listed, real_server, reply, text
from support.visit import html

BACKEND = 'data-webmcp-backend="/mcp"'
NEXT_CHANGE = "window.changed = once(document.modelContext, 'toolchange')"


@pytest.fixture(scope="module")
def sdk():
    with real_server("sdk_2") as forward:
        yield forward


def test_the_browsers_agent_uses_the_official_sdks_server(native_visit, sdk):
    check_real_server(native_visit, sdk, "2026-07-28")


def test_an_mcp_client_gets_whole_results_progress_and_the_reason_for_a_missing_tool(visit, site, sdk):
    site.add("/mcp", sdk)
    site.add("/locked", "", status=401)
    visit.open(attributes=BACKEND, libs=["clients"])
    visit.run("await WebMCP.addBackend('/locked?key=secret')")
    assert visit.downloads == ["/webmcp/webmcp.js"]
    assert {"/mcp", "/locked"}.isdisjoint(site.requests)

    assert visit.run("window.client = await connect(); return client.names()")[0] == "add"
    result = visit.run("return client.callTool({ name: 'add', arguments: { a: 2, b: 3 } })")
    assert result == text("5", structuredContent={"result": 5}, isError=False)
    assert call(visit, "add", a=2, b=3) == text("5", isError=False)
    progress = visit.run("""
        const controller = new AbortController(), { promise, resolve } = deferred();
        const options = { signal: controller.signal, onprogress: resolve };
        client.callTool({ name: "wait" }, undefined, options).catch(() => {});
        return promise.finally(() => controller.abort());
    """)
    assert progress == {"progress": 1, "total": 2}
    unknown = visit.run("return failure(() => client.callTool({ name: 'refund' }))")
    assert f"The backend {site.origin}/locked answered with HTTP 401" in unknown
    assert not any("unknown" in line for line in visit.console)

    visit.run("await WebMCP.inspect()")
    visit.page.get_by_text("Backend", exact=True).first.wait_for()


def test_a_paged_list_is_registered_by_the_time_of_load_and_a_call_needs_one_small_module(native_visit, site):
    data = {"total": 3}
    SmallBackend(
        site, cart=text(json.dumps(data), structuredContent=data), note=text("Hi", structuredContent=data)
    )
    script = """<script>
        onload = () => { window.atLoad = [...__mcpBridge.tools.keys()] };
        document.addEventListener("webmcp:backend-result", ({ detail }) => { window.detail = detail });
    </script>"""
    native_visit.open(script, attributes=BACKEND)
    assert native_visit.run("return atLoad") == ["cart", "note"]
    assert call(native_visit, "cart") == text('{"total": 3}')
    assert native_visit.run("return detail") == {
        "name": "cart",
        "result": text('{"total": 3}', structuredContent=data),
    }
    assert call(native_visit, "note") == text("Hi", structuredContent=data)
    files = [site.bundle / path.removeprefix("/webmcp/") for path in native_visit.downloads]
    assert [file.name for file in files] == ["webmcp.js", "backend.js"]
    assert sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) <= 16_000
    assert native_visit.console == []


def test_a_backend_that_never_answers_does_not_keep_the_page_from_loading(native_visit, site):
    SmallBackend(site).refuse = lambda _: site.closed.wait()
    native_visit.page.clock.install()
    native_visit.page.goto(site.origin + native_visit.add(attributes=BACKEND), wait_until="domcontentloaded")
    native_visit.page.clock.run_for(3000)
    native_visit.page.wait_for_load_state("load")
    assert listed(native_visit) == []


def test_the_list_follows_a_call_and_the_handle(native_visit, site):
    def sign_in(_):
        backend.tools = {"sign_in": sign_in, "orders": text("none"), "own": text("the backend's")}
        return text("Welcome")

    backend = SmallBackend(site, sign_in=sign_in)
    native_visit.open().run(
        "await mc.registerTool(tool('own')); window.handle = await WebMCP.addBackend('/mcp')"
    )
    native_visit.run(f"await drained(); {NEXT_CHANGE}")
    call(native_visit, "sign_in")
    assert '"own" is already registered' in native_visit.logged("left out")
    assert listed(native_visit) == ["orders", "own", "sign_in"]

    backend.tools = {"orders": text("none")}
    native_visit.run("await handle.refresh()")
    assert listed(native_visit) == ["orders", "own"]
    native_visit.run("WebMCP.cleanupWebModelContext()")
    assert listed(native_visit) == []
    native_visit.run("WebMCP.initializeWebModelContext(); await handle.refresh()")
    assert listed(native_visit) == ["orders"]
    native_visit.run("handle.close()")
    assert listed(native_visit) == []


def test_the_list_is_read_again_on_return_from_the_back_forward_cache(
    page_with_back_forward_cache, site, visit
):
    def sign_in(request):
        backend.tools = {"orders": text("none")}
        reply(
            request,
            body=html("<script>onload = () => setTimeout(() => history.back())</script>", tag=""),
            kind="text/html",
        )

    backend = SmallBackend(site, search=text("found"))
    site.add("/sign-in", sign_in)
    reports = site.inbox("/report")
    script = """<script>onpageshow = async ({ persisted }) => {
        if (persisted) await once(document.modelContext, "toolchange");
        const body = JSON.stringify(names(await document.modelContext.getTools()));
        await fetch("/report", { method: "POST", body });
        if (!persisted) location.assign("/sign-in");
    }</script>"""
    page_with_back_forward_cache.goto(site.origin + visit.add(script, attributes=BACKEND))
    assert [reports.get(), reports.get()] == [["search"], ["orders"]]


def test_each_failure_is_named_and_no_call_is_sent_twice(native_visit, site):
    page = {"body": "<h1>Traceback</h1>", "kind": "text/html"}
    failures = {
        "a redirect. The visitor probably has to sign in": lambda r: reply(r, 302, Location="/sign-in"),
        "check the address": lambda r: reply(r, 307, Location="/mcp"),
        "an HTML page, not with MCP": lambda r: reply(r, **page),
        "HTTP 401: the visitor is not signed in": lambda r: reply(r, 401),
        "HTTP 403: the request is forbidden. Staff only": lambda r: reply(
            r, 403, '{"error": {"message": "Staff only"}}'
        ),
        "HTTP 404 and an HTML error page": lambda r: reply(r, 404, **page),
        "HTTP 500 and an HTML error page: the server failed": lambda r: reply(r, 500, **page),
        "malformed JSON": lambda r: reply(r, body="{"),
        "without an MCP answer": lambda r: reply(r, body=": bye\n\n", kind="text/event-stream"),
        "the connection was lost. The call may have run": lambda _: None,
    }
    backend = SmallBackend(site, order=text("ordered"))
    native_visit.open(attributes=BACKEND).run("await mc.registerTool(tool('own', () => ({ works: true })))")
    for expected, backend.refuse in failures.items():
        result = call(native_visit, "order")
        assert result["isError"]
        assert expected in result["content"][0]["text"]
        assert "Traceback" not in result["content"][0]["text"]
    assert call(native_visit, "own") == {"works": True}
    backend.refuse = None
    assert call(native_visit, "order") == text("ordered")
    assert backend.calls == ["order"] * (len(failures) + 1)
    assert "/sign-in" not in site.requests


def test_a_backend_that_was_down_is_tried_again_by_the_next_list(visit, site):
    backend = SmallBackend(site, order=text("ordered"))
    backend.refuse = lambda _: None
    assert listed(visit.open(attributes=BACKEND)) == []
    assert "could not be reached" in visit.logged("The backend")
    backend.refuse = None
    assert listed(visit) == ["order"]


def test_cancelling_aborts_the_request(native_visit, site):
    begun, rest = threading.Event(), queue.Queue()

    def slow(request):
        begun.set()
        rest.put(request.rfile.read())

    SmallBackend(site, slow=slow)
    native_visit.open(attributes=BACKEND).run("""
        const [slow] = await document.modelContext.getTools();
        window.controller = new AbortController();
        document.modelContext.executeTool(slow, {}, controller).catch(() => {});
    """)
    begun.wait()
    native_visit.run("controller.abort()")
    assert rest.get() == b""


def going_to(address):
    return text("Done", _meta={"pywebmcp/navigate": address})


def test_the_pages_own_backend_gets_cookies_and_may_navigate_to_http(native_visit, site):
    backend = SmallBackend(site, script=going_to("javascript:window.ran=1"), go=going_to("/cart"))
    site.add("/cart", "Cart")
    native_visit.open(attributes=BACKEND).run("document.cookie = 'session=1'")
    assert call(native_visit, "script") == text("Done")
    native_visit.logged("only to an HTTP or HTTPS address")
    assert call(native_visit, "go") == text("Done")
    native_visit.page.wait_for_url("**/cart")
    assert backend.received[-1][1]["Cookie"] == "session=1"


def test_another_origins_backend_gets_fresh_headers_but_no_cookies_and_may_not_navigate(native_visit, site):
    backend = SmallBackend(site, go=going_to("/cart"))
    add = """
        document.cookie = "session=1";
        let count = 0;
        await WebMCP.addBackend(given, { headers: async () => ({ Authorization: `Bearer ${++count}` }) });
    """
    native_visit.open().run(add, f"{site.other}/mcp")
    assert call(native_visit, "go") == text("Done")
    native_visit.logged("another origin cannot make the page navigate")
    sent = [(headers["Authorization"], headers["Cookie"]) for _, headers in backend.received[:2]]
    assert sent == [("Bearer 1", None), ("Bearer 2", None)]
    assert "/cart" not in site.requests
