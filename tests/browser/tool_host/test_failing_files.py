"""Tools files that hang, that wait for the page's own API, or that do not arrive.

tests/unit/tool_host has the states of a file, and the message for each.
"""

import threading

import pytest

from support.visit import Visit

TOOL = "from pywebmcp import tool\ntool({0!r})(lambda: {0!r})\n".format
PAGE = """<script>
mc.registerTool(tool("ping"));
window.call = (name) => mc.callTool({name}).then((result) => result.content[0].text, String);
WebMCP.expose("reenter", () =>
  Promise.all([document.modelContext.getTools().then(names), call("ping"), WebMCP.start()]));
WebMCP.expose("pingLater", () => drained().then(() => call("ping")));
window.gate = deferred();
WebMCP.expose("gate", () => gate.promise);
</script>"""
REENTERS = """
from pywebmcp import page
listed, pinged, _ = await page.call("reenter")
assert (listed, pinged, await page.call("pingLater")) == (["early", "ping"], "ping", "ping")
"""
USES_JS = """
import js
assert [each.name for each in await js.document.modelContext.getTools()] == ["early", "ping"]
assert (await js.call("ping"), await js.call("early")) == ("ping", "early")
await js.WebMCP.start()
await js.WebMCP.runPython("1")
"""
GATED = """
from pywebmcp import page, tool
tool("gated")(lambda: ANSWER)
print("at the gate")
ANSWER = await page.call("gate")
"""
LIST = "return names(await document.modelContext.getTools())"
CALL = "return call(given)"


def open_files(visit, thread, files, missing=()):
    for name, source in files.items():
        visit.site.add(name, source, status=503 if name in missing else 200)
    attributes = f'data-webmcp-python="{",".join(files)}" data-webmcp-thread="{thread}" data-webmcp-user=ada'
    return visit.open(PAGE, attributes=attributes, libs=["clients"])


@pytest.mark.parametrize("thread", ["page", "worker"])
def test_only_what_needs_a_file_waits_for_it_and_a_missing_one_follows(visit, site, thread):
    files = {
        "/early.py": TOOL("early") + REENTERS + (USES_JS if thread == "page" else ""),
        "/gated.py": GATED,
        "/flaky.py": TOOL("flaky"),
        "/last.py": TOOL("last"),
    }
    open_files(visit, thread, files, missing=["/flaky.py"])
    visit.run("window.listed = connect().then((client) => client.names())")
    visit.logged("at the gate")
    visit.run("window.called = Promise.all(['gated', 'last'].map(call))")
    assert visit.run(CALL, "ping") == "ping"
    visit.run("gate.resolve('whole')")
    assert visit.run("return called") == ["whole", "last"]
    assert visit.run("return listed") == ["ping", "early", "gated", "last"]
    assert visit.run("return failure(() => mc.getPrompt('flaky'))").endswith(
        "Unknown prompt: flaky. A tools file failed: flaky.py was not loaded. "
        "Could not load flaky.py: the server answered 503. The page's console has the details."
    )
    assert "answered 503" in visit.run("return failure(WebMCP.start)")
    assert sum("flaky.py: the server answered" in line for line in visit.console) == 1

    # The browser's own agent only ever calls, so a call to another tool retries too.
    site.add("/flaky.py", files["/flaky.py"])
    visit.run("await Promise.all([once(mc, 'toolschanged'), call('ping')])")
    assert visit.run(CALL, "flaky") == "flaky"


def test_an_overdue_file_runs_on_while_the_rest_is_served(visit):
    visit.page.clock.install()
    open_files(visit, "page", {"/slow.py": GATED + TOOL("slow"), "/last.py": TOOL("last")})
    visit.run("window.started = failure(WebMCP.start)")
    visit.logged("at the gate")
    visit.page.clock.fast_forward(20_000)
    assert "slow.py is still running after 20 seconds" in visit.run("return started")
    assert visit.run(LIST) == ["gated", "last", "ping"]
    visit.run("gate.resolve(); await once(mc, 'toolschanged')")
    assert visit.run(CALL, "slow") == "slow"


def test_a_file_that_holds_a_workers_thread_does_not_hold_up_javascript_tools(visit, site):
    released = threading.Event()

    def hold(request):
        released.wait(60)
        request.send_response(204)
        request.end_headers()

    url = site.add("/held", hold)
    blocks = f"import js\nheld = js.XMLHttpRequest.new()\nheld.open('GET', '{url}', False)\n"
    blocks += "print('holding')\nheld.send()\n"
    files = {"/early.py": TOOL("early"), "/busy.py": blocks + TOOL("busy")}
    visit.page.clock.install()
    open_files(visit, "shared", files)
    assert visit.run(CALL, "ping") == "ping"
    visit.logged("holding")
    visit.page.clock.run_for(21_000)
    cause = "busy.py has kept Python busy for over 20 seconds"
    for name in ("early", "busy"):
        assert cause in visit.run(CALL, name)
    assert cause in visit.run("return failure(() => WebMCP.runPython('1'))")

    second = open_files(Visit(visit.page.context.new_page(), site), "shared", files)
    second.run("""
        const created = deferred();
        window.SharedWorker = new Proxy(SharedWorker, {
          construct: (Real, args) => (created.resolve(), new Real(...args)),
        });
        window.listed = document.modelContext.getTools();
        await created.promise;
    """)
    second.page.clock.run_for(20_000)
    assert second.run("return names(await listed)") == ["ping"]

    released.set()
    assert second.run(LIST) == ["busy", "early", "ping"]
    assert visit.run(CALL, "busy") == "busy"
