"""Stopping a Python tool, and replacing a worker that does not stop."""

import re
import threading

import pytest
from playwright.sync_api import Error as PlaywrightError

from support.visit import PAGES, Scenarios, Visit

scenarios = Scenarios(__file__)
RESTARTED = "Python restarted and lost its state"
HELD_LOCKS = "return (await navigator.locks.query()).held.map((lock) => lock.name)"


def open_tools(visit, thread):
    visit.site.add("/tools.py", (PAGES / "stoppable_tools.py").read_text("utf-8"))
    attributes = f'data-webmcp-python="/tools.py" data-webmcp-thread="{thread}" data-webmcp-user="ada"'
    ping = "<script>mc.registerTool(tool('ping'))</script>"
    return visit.open(ping, attributes=attributes, libs=["clients"], state="awake")


def open_tab(visit):
    return open_tools(Visit(visit.page.context.new_page(), visit.site), "shared")


def crash(visit):
    """End the tab's renderer, so that no `pagehide` fires."""
    with visit.page.expect_event("crash"), pytest.raises(PlaywrightError):
        visit.page.goto("chrome://crash")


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


def test_tabs_share_a_worker_and_move_to_another_together(visit):
    first = open_tools(visit, "shared")
    second = open_tab(visit)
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

    # A page that leaves during a call cannot wait to see whether it stops.
    first.call(scenarios.begin, "spin")
    first.page.goto("about:blank")
    second.logged(RESTARTED)
    assert second.call(scenarios.call, "count") == "1"


def test_a_call_that_an_abandoned_worker_may_have_is_not_sent_again(visit, site, release):
    first, second = open_tools(visit, "shared"), open_tab(visit)
    for number in range(3):
        site.add(f"/orders/{number}", "")
    first.call(scenarios.begin, "block_later", {"url": "/held"})
    second.run(
        "window.orders = [0, 1, 2].map((n) => WebMCP.callPython('order', n).then(() => 'done', String))"
    )
    second.run("await drained()")
    (lock,) = [name for name in first.run(HELD_LOCKS) if " page " not in name]
    first.run("running.block_later.cancel()")
    sent, *unsent = second.run("return Promise.all(orders)")
    assert RESTARTED in sent
    assert unsent == ["done", "done"]

    # The worker holds that lock until it ends.
    release.set()
    first.run("await navigator.locks.request(given, () => {})", lock)
    counts = [site.requests.count(f"/orders/{number}") for number in range(3)]
    assert counts in ([0, 1, 1], [1, 1, 1])


def test_the_calls_of_a_page_that_leaves_or_dies_are_stopped(visit, site):
    stopped = site.inbox("/stopped")
    # The worker runs in the renderer of the tab that started it.
    first = open_tools(visit, "shared")
    tab = open_tab(visit)
    tab.run("WebMCP.callPython('wait_until_stopped', 'callPython')")
    tab.run("WebMCP.runPython(`import tools; await tools.wait_until_stopped('runPython')`)")
    tab.logged("waiting runPython")
    open_tools(tab, "shared")
    assert {stopped.get(), stopped.get()} == {"callPython", "runPython"}

    tab.run("WebMCP.callPython('wait_until_stopped', 'crash')")
    tab.logged("waiting crash")
    crash(tab)
    assert stopped.get() == "crash"

    assert first.call(scenarios.call, "count") == "1"
    tab = open_tab(visit)
    tab.call(scenarios.begin, "spin")
    crash(tab)
    first.logged(RESTARTED)
    assert first.call(scenarios.call, "count") == "1"


def test_the_next_page_replaces_a_worker_that_the_only_page_left_stuck(visit):
    open_tools(visit, "shared").call(scenarios.begin, "spin")
    assert open_tools(visit, "shared").call(scenarios.call, "count") == "1"
