"""Who may call: each transport, from each window and origin."""

import json

import pytest

from support.visit import Scenarios

scenarios = Scenarios(__file__)


CHILD = "<script>window.runs = 0; mc.registerTool(tool('secret', () => `run ${++runs}`))</script>"
SEND = """
  const payload = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "secret" } };
  for (const channel of ["mcp-default", "mcp-iframe"])
    target.postMessage({ channel, type: "mcp", direction: "client-to-server", payload }, "*");
  target.postMessage("sent", "*");
"""
COUNT_SENDERS = """<script>
  let finished = 0;
  addEventListener("message", ({ data }) => data === "sent" && finished++);
  async function untilSent(senders) {
    while (finished < senders) await once(window, "message");
    return finished;
  }
</script>"""


def embed(visit, origin, state="asleep", sandbox="", **parts):
    """Open a page without our tag that embeds a page with it, and return the frame."""
    child = origin + visit.add(CHILD + COUNT_SENDERS, **parts)
    visit.open(f'<iframe src="{child}" {sandbox}></iframe>', tag="", libs=["clients"])
    visit.run("window.iframe = document.querySelector('iframe')")
    frame = visit.page.frames[1]
    if state == "awake":
        frame.evaluate("WebMCP.start()")
    return frame


def test_both_servers_share_one_registry_for_a_parent_of_the_same_origin(visit, site, state):
    frame = embed(visit, site.origin, state, libs=["clients"])
    assert visit.run("window.client = await connect({ iframe }); return client.text('secret')") == "run 1"
    assert frame.evaluate("async () => (await connect()).text('secret')") == "run 2"
    assert (
        visit.run("""
        const changed = client.next("tools/list_changed");
        iframe.contentWindow.mc.clearContext();
        await changed;
        return client.names();
    """)
        == []
    )


@pytest.mark.parametrize(
    ("attribute", "transports"),
    [('data-webmcp-allowed-origins="{}"', 2), ("data-webmcp-allowed-origins=*", 5)],
)
def test_a_parent_of_another_origin_is_served_once_allowed(visit, site, attribute, transports):
    embed(visit, site.other, attributes=attribute.format(site.origin))
    script = "return (await connect({ iframe, transports: given })).text('secret')"
    assert visit.run(script, transports) == "run 1"


@pytest.mark.parametrize("sandbox", ["", "sandbox=allow-scripts"], ids=["foreign", "opaque"])
def test_by_default_a_foreign_parent_receives_nothing_and_cannot_start_python(visit, site, state, sandbox):
    frame = embed(visit, site.other, state, sandbox)
    for _ in range(2):
        visit.run(
            f"window.client ??= wire(iframe.contentWindow); const target = iframe.contentWindow; {SEND}"
        )
    assert frame.evaluate("untilSent(2)") == 2
    frame.evaluate("async () => { await mc.registerTool(tool('more')); WebMCP.cleanupWebModelContext() }")
    assert frame.evaluate("runs") == 0
    assert messages_from(visit, frame) == []
    (warning,) = visit.console
    assert f"refused {site.origin}: it is not in iframeServer.allowedOrigins" in warning
    assert (visit.downloads == ["/webmcp/webmcp.js"]) == (state == "asleep")


def messages_from(visit, frame):
    """Return every message that the frame has posted to the parent's client."""
    visit.run("""
        window.done = deferred();
        addEventListener('message', ({ data }) => data === 'done' && done.resolve());
    """)
    frame.evaluate("drained().then(() => parent.postMessage('done', '*'))")
    return visit.run("await done.promise; return client.received")


def test_an_origin_that_only_resembles_an_allowed_one_is_refused(visit, site):
    host, _, port = site.origin.rpartition(":")
    similar = [f"{host}:{port[:-1]}", f"https://127.0.0.1:{port}", f"{host}1:{port}", host, "null"]
    options = json.dumps({"transport": {"iframeServer": {"allowedOrigins": similar}}})
    frame = embed(visit, site.other, attributes=f"data-webmcp-options='{options}'")
    visit.run(f"window.client = wire(iframe.contentWindow); const target = iframe.contentWindow; {SEND}")
    assert "iframeServer.allowedOrigins" in visit.logged(f"Refused a client at {site.origin}")
    visit.run(f"const target = iframe.contentWindow; {SEND}")
    assert frame.evaluate("untilSent(2)") == 2
    frame.evaluate("async () => { await wire().request('ping'); await mc.registerTool(tool('more')) }")
    assert frame.evaluate("runs") == 0
    assert [message for message in messages_from(visit, frame) if message != "mcp-server-ready"] == []
    assert len(visit.console) == 1


def test_children_siblings_and_popups_are_ignored_even_when_every_origin_is_allowed(visit, site, state):
    frame = embed(visit, site.origin, state, attributes="data-webmcp-allowed-origins=*")
    senders = {"parent": frame, "parent[0]": visit.page}
    for target, host in senders.items():
        path = visit.add(f"<script>const target = {target}; {SEND}</script>", tag="")
        for src, more in [(path, {}), (site.other + path, {}), (path, {"sandbox": "allow-scripts"})]:
            host.evaluate("async ([src, more]) => void await frame(src, more)", [src, more])
    # Playwright pauses a page while its popup opens, and a message from another process is then lost.
    assert frame.evaluate("untilSent(6)") == 6
    frame.evaluate(
        "path => void open(path)", visit.add(f"<script>const target = opener; {SEND}</script>", tag="")
    )
    assert frame.evaluate("untilSent(7)") == 7
    assert frame.evaluate("drained().then(() => [runs, __mcpBridge.server.state])") == [
        0,
        "asleep" if state == "asleep" else "serving",
    ]


def test_each_server_can_be_moved_or_turned_off(visit, site):
    frame = embed(visit, site.origin, "awake")

    def answered(transport):
        frame.evaluate(
            "transport => { WebMCP.cleanupWebModelContext(); WebMCP.initializeWebModelContext({transport}) }",
            transport,
        )
        return visit.call(scenarios.pingEachServer)

    assert answered({}) == ["tab", "iframe"]
    assert answered({"iframeServer": False}) == ["tab"]
    assert answered({"tabServer": False, "iframeServer": {"channelId": "moved"}}) == ["moved"]
    assert answered({"tabServer": {"allowedOrigins": [site.other]}}) == ["iframe"]


def test_two_requests_in_flight_with_one_id_get_an_error_and_no_result(awake):
    (reply,) = awake.call(scenarios.sendOneIdTwice)
    assert "Two requests in flight have the id 0" in reply["error"]["message"]


def test_a_file_page_is_served_on_its_own_window(visit, site, tmp_path):
    scripts = ("lib/helpers.js", "webmcp/webmcp.js")
    (tmp_path / "page.html").write_text(
        "".join(f'<script src="{site.origin}/{s}"></script>' for s in scripts)
    )
    visit.page.goto((tmp_path / "page.html").as_uri())
    reply = visit.run("mc.registerTool(tool('t')); return wire().call('t')")
    assert reply["result"]["content"][0]["text"] == "t"


def test_a_bundle_on_file_says_at_load_that_python_cannot_start(visit, bundle, tmp_path):
    (tmp_path / "page.html").write_text(f'<script src="{(bundle / "webmcp.js").as_uri()}"></script>')
    visit.page.goto((tmp_path / "page.html").as_uri())
    assert visit.console == ["error: pywebmcp: Python cannot start from file:. Serve the bundle over HTTP."]
