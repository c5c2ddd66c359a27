"""Pages that navigate, come back, or are removed, and the scripts that live beside us."""

import pytest

from support.site import ROOT

SLOW = """<script>
  const started = gate(), finish = gate();
  window.begun = started.promise;
  mc.provideContext({ tools: [tool("slow", () => (started.resolve(), finish.promise)), tool("quick")] });
</script>"""
CALL = "mc.registerTool(tool('t')); return (await wire().call('t', { a: 1 })).result.content[0].text"


def test_navigation_during_a_call_gives_one_answer_and_the_next_page_serves(visit):
    answers, after = visit.open(tag="").run(
        """
        const inner = (await frame(given)).contentWindow, client = wire(inner);
        const call = client.call("slow", {}, "slow");
        await inner.begun;
        const ready = client.next((payload) => payload === "mcp-server-ready");
        inner.location.reload();
        await Promise.all([call, ready]);
        const after = await client.call("quick");
        return [client.heard.filter((message) => message.id === "slow"), after.result.content[0].text];
        """,
        visit.add(SLOW),
    )
    (answer,) = answers
    assert answer["result"]["isError"] is True
    assert answer["result"]["content"][0]["text"].startswith("The page navigated away")
    assert after == "quick"


@pytest.mark.parametrize("state", ["starting", "running"])
def test_a_removed_iframe_leaves_nothing_waiting(visit, state):
    message = visit.open(tag="", libs=["clients"]).run(
        """
        const iframe = await frame(given[0]), inner = iframe.contentWindow;
        let call;
        if (given[1] === "running") {
          call = (await connect({ iframe, transports: 2 })).text("slow");
          await inner.begun;
        } else {
          call = wire(inner).call("slow").then(({ error }) => error.message);
          await inner.drained();
        }
        iframe.remove();
        return call;
        """,
        [visit.add(SLOW), state],
    )
    assert message.startswith("The page navigated away")


def test_a_beforeunload_that_is_cancelled_gives_no_false_answer(visit):
    visit.open(SLOW + "<script>onbeforeunload = (event) => event.preventDefault()</script>").page.click(
        "html"
    )
    visit.run("window.call = wire().call('slow'); await begun")
    visit.page.on("dialog", lambda dialog: dialog.dismiss())
    with visit.page.expect_event("dialog"):
        visit.run("setTimeout(() => location.reload())")
    assert visit.run("finish.resolve('done'); return (await call).result.content[0].text") == "done"


def test_the_back_forward_cache_takes_the_page_and_it_serves_afterwards(
    browser_type, browser_type_launch_args, site, visit
):
    away = visit.add("<script>onload = () => setTimeout(() => history.back())</script>", tag="")
    script = f"""<script>
      const client = wire(), cut = client.call("slow");
      begun.then(() => location.assign("{away}"));
      onpageshow = async ({{ persisted }}) => {{
        if (!persisted && !sessionStorage.seen) return (sessionStorage.seen = 1);
        const replies = persisted ? [await cut, await client.call("quick")] : [];
        fetch("/report", {{ method: "POST", body: JSON.stringify(replies.map(({{ result }}) => result.content[0].text)) }});
      }};
    </script>"""
    reports = site.inbox("/report")
    # Playwright turns the cache off, and cannot follow a page into it.
    with browser_type.launch(
        **browser_type_launch_args, ignore_default_args=["--disable-back-forward-cache"]
    ) as browser:
        browser.new_page().goto(site.origin + visit.add(SLOW + script))
        cut, after = reports.get()
    assert cut.startswith("The page navigated away")
    assert after == "quick"


def test_it_works_beside_requirejs_node_globals_blocked_storage_and_chatter(visit, site):
    site.add("/require.js", (ROOT / "node_modules/requirejs/require.js").read_text())
    before = """<script src="/require.js"></script><script>
      Object.assign(window, { process: { versions: { node: "20" }, env: {} }, module: { exports: {} }, exports: {} });
      Object.assign(window, { read() {}, load() {} });
      Object.defineProperty(window, "localStorage", { get() { throw new DOMException("Denied", "SecurityError") } });
    </script>"""
    assert (
        visit.open(before=before).run("""
        const envelope = { channel: "mcp-default", type: "mcp", direction: "client-to-server", payload: "mcp-check-ready" };
        for (const key of ["channel", "type", "direction"]) postMessage({ ...envelope, [key]: "other" }, "*");
        for (const data of [undefined, JSON.stringify(envelope), new Blob([])]) postMessage(data, "*");
        await drained();
        return __mcpBridge.server.state;
    """)
        == "asleep"
    )
    names = visit.run("return Object.getOwnPropertyNames(window)")
    assert visit.run(CALL) == "t"
    assert set(visit.run("return Object.getOwnPropertyNames(window)")) - set(names) == set()
    assert visit.console == []


def test_it_works_beside_a_second_pyodide(visit, site):
    for path in (ROOT / "node_modules/pyodide").glob("p*.*"):
        site.add(f"/pyodide/{path.name}", path.read_bytes())
    visit.open().run(
        "window.loading = import('/pyodide/pyodide.mjs').then(({ loadPyodide }) => loadPyodide())"
    )
    assert visit.run(CALL) == "t"
    assert visit.run("return (await loading).runPython('import sys; \"pywebmcp\" in sys.modules')") is False
    assert visit.console == []


@pytest.mark.parametrize("how", ["async", "defer", "late"])
def test_the_script_may_load_at_any_time_and_finds_its_attributes_and_files(visit, how):
    attributes = 'src="/webmcp/webmcp.js" data-webmcp-channel-id="mine"'
    visit.open(tag="" if how == "late" else f"<script {how} {attributes}></script>")
    visit.run("window.client = wire(window, 'mine')")
    if how == "late":
        visit.run(
            f"document.body.append(new Range().createContextualFragment('<script {attributes}></script>'))"
        )
        visit.run("await client.next((payload) => payload === 'mcp-server-ready')")
    visit.run("history.pushState(null, '', '/some/other/path')")
    assert visit.run("return (await client.request('ping')).result") == {}
