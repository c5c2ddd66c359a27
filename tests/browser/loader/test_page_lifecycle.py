"""Pages that navigate, are restored or are removed, and pages that run other scripts too."""

import pytest

from support.site import ROOT
from support.visit import PAGES, Scenarios, html, inline_script

scenarios = Scenarios(__file__)


SLOW = """<script>
  const started = deferred(), finish = deferred();
  window.begun = started.promise;
  mc.provideContext({ tools: [tool("slow", () => (started.resolve(), finish.promise)), tool("quick")] });
</script>"""
CALL = "mc.registerTool(tool('t')); return (await wire().call('t', { a: 1 })).result.content[0].text"


def test_navigation_during_a_call_gives_one_answer_and_the_next_page_serves(visit):
    answers, after = visit.open(tag="").call(scenarios.reloadDuringCall, visit.add(SLOW))
    (answer,) = answers
    assert answer["result"]["isError"] is True
    assert answer["result"]["content"][0]["text"].startswith("The page navigated away")
    assert after == "quick"


@pytest.mark.parametrize("state", ["starting", "running"])
def test_a_removed_iframe_leaves_nothing_waiting(visit, state):
    message = visit.open(tag="", libs=["clients"]).call(
        scenarios.removeFrameDuringCall, visit.add(SLOW), state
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


def test_the_back_forward_cache_stores_the_page_and_it_serves_once_restored(
    page_with_back_forward_cache, site, visit
):
    site.add("/away.html", html("<script>onload = () => setTimeout(() => history.back())</script>", tag=""))
    reports = site.inbox("/report")
    page_with_back_forward_cache.goto(
        site.origin + visit.add(SLOW + inline_script(PAGES / "leave-and-return.js"))
    )
    interrupted, after = reports.get()
    assert interrupted.startswith("The page navigated away")
    assert after == "quick"


def test_it_works_beside_requirejs_node_globals_blocked_storage_and_unrelated_messages(visit, site):
    site.add("/require.js", (ROOT / "node_modules/requirejs/require.js").read_text())
    before = """<script src="/require.js"></script><script>
      window.process = { versions: { node: "20" }, env: {} };
      Object.assign(window, { module: { exports: {} }, exports: {}, read() {}, load() {} });
      const denied = new DOMException("Denied", "SecurityError");
      Object.defineProperty(window, "localStorage", { get() { throw denied } });
    </script>"""
    assert visit.open(before=before).call(scenarios.postUnrelatedMessages) == "asleep"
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


def test_a_call_to_a_frame_that_navigates_at_once_is_rejected(visit):
    message = visit.open().run(
        """
        const iframe = await frame(given);
        const [slow] = (await document.modelContext.getTools()).filter(({ name }) => name === "slow");
        const call = document.modelContext.executeTool(slow, {});
        iframe.src = "about:blank";
        return failure(() => call);
        """,
        visit.add(SLOW),
    )
    assert message.startswith("UnknownError")


@pytest.mark.parametrize("origin", ["null", "no URL", "data:text/html,"])
def test_a_call_to_a_tool_with_an_opaque_origin_is_rejected_already(awake, origin):
    message = awake.run(
        """
        const call = document.modelContext.executeTool({ name: "t", description: "", window, origin: given });
        return failure(() => Promise.race([call, Promise.resolve()]));
        """,
        origin,
    )
    assert message.startswith("NotSupportedError")
