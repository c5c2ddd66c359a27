"""Stopping a Python tool, and replacing a worker that does not stop."""

import re
import threading

import pytest

from support.visit import PAGES, Scenarios, Visit

scenarios = Scenarios(__file__)
RESTARTED = "Python restarted and lost its state"


def open_tools(visit, thread):
    visit.site.add("/tools.py", (PAGES / "stoppable_tools.py").read_text("utf-8"))
    attributes = f'data-webmcp-python="/tools.py" data-webmcp-thread="{thread}"'
    ping = "<script>mc.registerTool(tool('ping'))</script>"
    return visit.open(ping, attributes=attributes, libs=["clients"], state="awake")


@pytest.fixture
def release(site):
    """`/held` answers once this is set."""
    released = threading.Event()

    def answer(request):
        released.wait()
        request.send_response(200)
        request.end_headers()
        request.wfile.write(b"released")

    site.add("/held", answer)
    yield released
    released.set()


def test_on_the_pages_thread_a_timeout_stops_an_async_tool(visit):
    open_tools(visit, " Page ")
    assert visit.call(scenarios.call, "wait_briefly") == "Tool 'wait_briefly' timed out after 0.1 s."


def test_a_worker_is_replaced_only_if_a_stopped_call_keeps_it_busy(visit, site, release):
    visit.page.clock.install()
    open_tools(visit, " WORKER ")
    assert visit.call(scenarios.call, "count") == "1"

    # A call that is still wanted may hold the thread, whatever else is cancelled meanwhile.
    visit.call(scenarios.begin, "wait")
    visit.call(scenarios.begin, "block", {"url": f"{site.origin}/held"})
    assert visit.call(scenarios.call, "ping") == "ping"
    visit.call(scenarios.queue, "count")
    visit.run("running.wait.cancel(); running.count.cancel(); await drained()")
    visit.page.clock.run_for(5000)
    release.set()
    assert visit.run("return running.block.text") == "released"
    assert visit.call(scenarios.call, "count") == "2"

    visit.call(scenarios.begin, "wait")
    visit.call(scenarios.begin, "spin")
    visit.call(scenarios.queue, "count")
    visit.run(
        "window.changes = 0; mc.addEventListener('toolschanged', () => changes++); running.spin.cancel()"
    )
    assert RESTARTED in visit.run("return running.wait.text")
    assert visit.run("return running.count.text") == "1"
    assert visit.run("return changes") == 0


def test_a_timeout_a_crash_and_a_full_memory_each_get_a_new_worker(visit):
    open_tools(visit, "worker")
    for name, error in [("spin_briefly", "timed out"), ("abort", RESTARTED), ("exhaust", RESTARTED)]:
        assert visit.call(scenarios.call, "count") == "1"
        assert error in visit.call(scenarios.call, name)
    assert visit.call(scenarios.call, "count") == "1"


def test_a_tool_that_gets_stuck_only_once_it_is_stopped_gets_a_new_worker(visit):
    open_tools(visit, "worker")
    assert "timed out" in visit.call(scenarios.call, "spin_when_stopped")
    assert "a call that was stopped kept it busy" in visit.logged(RESTARTED)


def test_tabs_share_a_worker_and_move_to_another_together(visit, site):
    first = open_tools(visit, "shared")
    second = open_tools(Visit(visit.page.context.new_page(), site), "shared")
    assert [tab.call(scenarios.call, "count") for tab in (first, second, first)] == ["1", "2", "3"]
    assert [line for line in second.console if "count" in line] == ["log: count 2"]
    for tab, name in [(first, "first"), (second, "second")]:
        assert "ValueError" in tab.call(scenarios.call, "report", {"text": name})
    for tab, name in [(first, "first"), (second, "second")]:
        tab.logged("raised")
        found = re.findall(r"(?:printed|logged|ValueError: raised) (\w+)", "\n".join(tab.console))
        assert found == [name] * 3

    second.call(scenarios.begin, "wait")
    assert "timed out" in first.call(scenarios.call, "spin_briefly")
    assert RESTARTED in second.run("return running.wait.text")
    assert [tab.call(scenarios.call, "count") for tab in (second, first)] == ["1", "2"]

    # The number of the worker in use survives a site that clears its storage.
    first.run("""
        const restored = once(window, "storage");
        localStorage.clear();
        await restored;
    """)

    # A page that leaves during a call cannot wait to see whether it stops.
    first.call(scenarios.begin, "spin")
    first.page.goto("about:blank")
    assert second.call(scenarios.call, "count") == "1"


def test_a_shared_worker_outlives_a_page_but_not_a_change_to_its_files(visit, site):
    assert open_tools(visit, "shared").call(scenarios.call, "count") == "1"
    assert open_tools(visit, "shared").call(scenarios.call, "count") == "2"
    site.add("/tools.py", (PAGES / "stoppable_tools.py").read_text("utf-8") + "calls = 10")
    visit.page.reload()
    assert visit.call(scenarios.call, "count") == "11"
