"""Starting a worker: where it cannot start, what takes its place, and what the page is told."""

import pytest
from playwright.sync_api import Error as PlaywrightError

from support.visit import PAGES, html, inline_script

TOOLS = """
import js
from pywebmcp import tool

@tool
def where() -> str:
    return f"{js.constructor.name} {js.location.protocol}"
"""
PING = "<script>mc.registerTool(tool('ping'))</script>"
CALL = "return (await mc.callTool({name: given})).content[0].text"
# Listing the tools runs the files, and starts no server.
LIST = "return names(await document.modelContext.getTools())"
CALL_WHERE = """
    const [where] = await document.modelContext.getTools();
    return document.modelContext.executeTool(where, {});
"""


def attributes(site, thread, source=TOOLS, user="ada"):
    site.add("/tools.py", source)
    return f'data-webmcp-python="/tools.py" data-webmcp-thread="{thread}" data-webmcp-user="{user}"'


def warnings(visit):
    return [line for line in visit.console if line.startswith("warning")]


def test_a_bundle_on_another_origin_has_a_worker_of_its_own_from_a_blob(visit, site):
    visit.open(tag=f'<script src="{site.other}/webmcp/webmcp.js" {attributes(site, "shared")}></script>')
    assert "DedicatedWorkerGlobalScope blob:" in visit.run(CALL_WHERE)
    (warning,) = warnings(visit)
    assert 'falls back to "worker", since the bundle is on another origin' in warning


def test_a_browser_without_shared_workers_gets_a_dedicated_one(visit, site):
    visit.open(before="<script>delete window.SharedWorker</script>", attributes=attributes(site, "shared"))
    assert "DedicatedWorkerGlobalScope http:" in visit.run(CALL_WHERE)
    (warning,) = warnings(visit)
    assert "no SharedWorker" in warning


@pytest.mark.parametrize("user", ["", 'data-webmcp-user=" "'])
def test_a_page_that_names_no_user_shares_nothing(visit, site, user):
    site.add("/tools.py", TOOLS)
    visit.open(attributes=f"data-webmcp-python=/tools.py data-webmcp-thread=shared {user}")
    with visit.page.expect_worker():
        visit.run("document.modelContext.getTools()")
    assert "Add data-webmcp-user" in visit.logged('falls back to "worker"')


@pytest.mark.parametrize(("body", "status"), [("", 503), ("\n<!doctype html>", 200)])
def test_a_file_that_did_not_arrive_names_no_shared_worker(visit, site, body, status):
    tag = attributes(site, "shared")
    site.add("/tools.py", body, status=status)
    with visit.page.expect_worker():
        visit.open(attributes=tag).run("document.modelContext.getTools()")
    assert "tools.py did not load" in visit.logged('falls back to "worker"')


@pytest.mark.parametrize(
    ("thread", "origin", "scope"),
    [
        ("shared", "origin", "SharedWorkerGlobalScope http:"),
        ("worker", "other", "DedicatedWorkerGlobalScope blob:"),
    ],
)
def test_a_worker_starts_under_trusted_types(visit, site, thread, origin, scope):
    tag = f'<script src="{getattr(site, origin)}/webmcp/webmcp.js" {attributes(site, thread)}></script>'
    policy = "require-trusted-types-for 'script'; trusted-types pywebmcp"
    visit.page.goto(site.add("/", html(tag=tag), {"Content-Security-Policy": policy}))
    assert scope in visit.run(CALL_WHERE)


def test_a_policy_that_forbids_our_trusted_types_policy_is_named(visit, site):
    policy = "require-trusted-types-for 'script'; trusted-types app"
    page = html(attributes=attributes(site, "shared"))
    visit.page.goto(site.add("/", page, {"Content-Security-Policy": policy}))
    with pytest.raises(PlaywrightError, match="must allow pywebmcp in trusted-types"):
        visit.run("await WebMCP.runPython('1')")


@pytest.mark.parametrize("thread", ["worker", "shared"])
def test_the_pages_own_pyodide_refuses_a_worker(visit, site, thread):
    visit.open(attributes=f'data-webmcp-boot="host" {attributes(site, thread)}')
    assert visit.logged(f'cannot have data-webmcp-thread="{thread}"').startswith("error")


def test_an_unknown_thread_is_refused_with_the_choices(visit, site):
    visit.open(attributes=attributes(site, "Wroker"))
    with pytest.raises(PlaywrightError, match=r'is "Wroker"\. Use one of: page, worker, shared'):
        visit.run("await WebMCP.start()")


def test_a_policy_that_blocks_workers_is_named_and_javascript_tools_still_serve(visit, site):
    page = html(PING, attributes=attributes(site, "shared"))
    visit.page.goto(site.add("/", page, {"Content-Security-Policy": "worker-src 'none'"}))
    with pytest.raises(PlaywrightError, match="must allow 'self' in worker-src"):
        visit.run("await WebMCP.start()")
    assert visit.run(CALL, "ping") == "ping"


def test_a_file_that_crashes_python_is_not_run_again_unasked(visit, site):
    visit.open(PING, attributes=attributes(site, "worker", "import os; os.abort()"))
    assert visit.run(LIST) == ["ping"]
    assert "It stopped in a tools file" in visit.logged("Python could not start")
    assert sum(path.endswith("/worker.js") for path in visit.downloads) == 1


def test_a_page_returns_from_the_back_forward_cache_to_its_shared_worker(
    page_with_back_forward_cache, site, visit
):
    site.add("/away.html", html("<script>onload = () => setTimeout(() => history.back())</script>", tag=""))
    reports = site.inbox("/report")
    tools = (PAGES / "stoppable_tools.py").read_text("utf-8")
    path = visit.add(
        inline_script(PAGES / "count-and-return.js"), attributes=attributes(site, "shared", tools)
    )
    page_with_back_forward_cache.goto(site.origin + path)
    assert reports.get() == {"persisted": True, "count": "2"}
