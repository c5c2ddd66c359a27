"""Tools files that hang, that wait for the page's own API, or that do not arrive."""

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
HANGS = "import asyncio\ngate = asyncio.Event()\nprint('hanging')\nawait gate.wait()\n"
LIST = "return names(await document.modelContext.getTools())"
CALL = "return call(given)"


def open_files(visit, thread, files, missing=()):
    for name, source in files.items():
        visit.site.add(name, source, status=503 if name in missing else 200)
    attributes = f'data-webmcp-python="{",".join(files)}" data-webmcp-thread="{thread}" data-webmcp-user=ada'
    return visit.open(PAGE, attributes=attributes, libs=["clients"])


@pytest.mark.parametrize("thread", ["page", "worker"])
def test_the_rest_is_served_and_what_was_missing_follows(visit, site, thread):
    files = {
        "/early.py": TOOL("early") + REENTERS + (USES_JS if thread == "page" else ""),
        "/slow.py": HANGS + TOOL("slow"),
        "/broken.py": "print('began')\nraise ValueError('secret')",
        "/flaky.py": TOOL("flaky") + "from pywebmcp import prompt\nprompt('greet')(lambda: 'Hello')",
        "/last.py": TOOL("last"),
        "/gone.py": "",
    }
    visit.page.clock.install()
    open_files(visit, thread, files, missing=["/flaky.py", "/gone.py"])
    visit.run("window.started = failure(WebMCP.start)")
    visit.logged("hanging")
    visit.page.clock.fast_forward(20_000)
    assert "slow.py is still running after 20 seconds" in visit.run("return started")
    assert visit.run("window.client = await connect(); return client.names()") == ["ping", "early", "last"]
    assert visit.run(CALL, "flaky") == (
        "Error: Unknown tool: flaky. A tools file failed: slow.py is still running after 20 seconds. "
        "broken.py raised ValueError at line 2. "
        "flaky.py was not loaded. Could not load flaky.py: the server answered 503. "
        "gone.py was not loaded. Could not load gone.py: the server answered 503. "
        "The page's console has the details."
    )
    assert "answered 503" in visit.run("return failure(() => client.readResource({uri: 'a://b'}))")

    site.add("/flaky.py", files["/flaky.py"])
    assert visit.run("return (await client.getPrompt({name: 'greet'})).messages[0].content.text") == "Hello"
    visit.run("""
        const changed = once(mc, "toolschanged");
        await WebMCP.runPython("import slow; slow.gate.set()");
        await changed;
    """)
    assert visit.run(LIST) == ["early", "flaky", "last", "ping", "slow"]

    # A file that is gone for good is asked for less and less often, and reported once.
    visit.page.clock.pause_at(visit.run("return Date.now()") / 1000 + 60)
    site.requests.clear()
    visit.run("for (let n = 0; n < 30; n++) await Promise.all(['ping', 'unknown'].map(call))")
    assert site.requests.count("/gone.py") <= 12
    assert sum("gone.py: the server answered" in line for line in visit.console) == 1
    assert visit.console.count("log: began") == 1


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
    visit.run("window.pinged = call('ping')")
    visit.logged("holding")
    visit.page.clock.run_for(21_000)
    assert visit.run("return pinged") == "ping"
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
