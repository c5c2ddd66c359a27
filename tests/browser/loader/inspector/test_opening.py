"""When the inspector opens, and what it says of a Python that fails, crashes or runs elsewhere."""

import re

from playwright.sync_api import expect

from pywebmcp.devtools.builder.assemble import assemble
from support.inspector import START_TIMEOUT_MS, Inspector
from support.site import Site
from support.visit import Visit

ADD = "from pywebmcp import tool\n@tool\ndef add(a: int, b: int) -> int:\n    return a + b\n"
CRASH = "import os\nfrom pywebmcp import tool\n@tool\ndef crash() -> None:\n    os.abort()\n"


def test_it_is_downloaded_only_if_asked_for_and_never_installs_the_api(visit):
    inspector = Inspector(visit.page)
    for value in ["", "data-webmcp-inspector=false", 'data-webmcp-inspector=" False "']:
        visit.open(attributes=value).run("await drained()")
        assert set(visit.downloads) == {"/webmcp/webmcp.js"}
    # Installing it would drop the origins that the page is about to pass.
    for value in ["", "=true", '=" True "']:
        visit.open(attributes=f"data-webmcp-auto-initialize=false data-webmcp-inspector{value}")
        inspector.expect_state("Waiting for initializeWebModelContext()")
    assert {path.rpartition("/")[2] for path in visit.downloads} == {"webmcp.js", "inspector.js"}


def test_a_failed_start_a_failed_file_and_a_crash_are_shown_and_retried(visit, site):
    (file,) = site.bundle.glob("runtime/*/runtime.js")
    runtime = f"/webmcp/{file.relative_to(site.bundle).as_posix()}"
    site.add(runtime, "", status=404)
    site.add("/crash.py", CRASH)
    site.add("/tools.py", "\ndef add(:")
    inspector = Inspector(
        visit.open(attributes="data-webmcp-inspector data-webmcp-python=/crash.py,/tools.py").page
    )
    inspector.expect_state("Python could not start")
    expect(inspector.failures).to_contain_text(runtime)

    site.remove(runtime)
    inspector.press("Retry")
    inspector.expect_state("A tools file failed")
    expect(inspector.failures).to_contain_text("tools.py raised SyntaxError at line 2.")
    expect(inspector.failures).to_contain_text("def add(:")

    site.add("/tools.py", ADD)
    inspector.press("Retry")
    inspector.expect_state("Python is serving")
    expect(inspector.failures).to_be_hidden()
    expect(inspector.call("add", a="2", b="3")).to_contain_text('"result": 5')

    # Other clients have a session of their own, and their messages are shown too.
    assert visit.run("return (await wire().call('add', {a: 1, b: 1})).result.structuredContent") == {
        "result": 2
    }
    expect(inspector.tab("Messages").locator("summary").nth(1)).to_contain_text("tab → tools/call")

    expect(inspector.call("crash")).to_contain_text("abort() was called")
    inspector.expect_state("Python has stopped")
    expect(inspector.call("add", b="5")).to_contain_text('"result": 7', timeout=START_TIMEOUT_MS)


def test_recorded_files_are_run_in_their_worker_beside_the_browsers_own_tools(native_page, tmp_path):
    (tmp_path / "tools.py").write_text(ADD)
    assemble([tmp_path / "tools.py"]).write(tmp_path / "bundle")
    site = Site(tmp_path / "bundle")
    site.add("/tools.py", ADD)
    visit, inspector = Visit(native_page, site), Inspector(native_page)
    visit.open(
        before="<script>document.modelContext.registerTool(tool('early'))</script>",
        attributes="""data-webmcp-python=/tools.py data-webmcp-thread=shared data-webmcp-user=ada
            data-webmcp-allowed-origins=https://app.example""",
    )
    visit.run("await mc.callTool({name: 'early'}); await WebMCP.inspect()")
    inspector.expect_state("Python is serving")
    expect(inspector.row("add").locator(".source")).to_have_text("Python: tools.py, line 2")
    expect(inspector.row("early").locator(".source")).to_have_text("The browser's registry")
    expect(inspector.call("add", a="2", b="3")).to_contain_text('"result": 5')
    # The page's thread alone downloads under 6 MB, and the worker the rest.
    expect(inspector.panel).to_contain_text(re.compile(r"1\d\.\d MB transferred"))

    visit.run("wire().request('ping')")
    expect(inspector.tab("Problems")).to_contain_text(f"Refused a client at {site.origin}")

    visit.restart("{transport: {tabServer: {allowedOrigins: ['app.example']}}}")
    inspector.expect_state("The options have an error")
    expect(inspector.panel).to_contain_text("No client can connect")
    site.close()
