"""A fatal error on the page's thread. workers/test_stopping.py has those in a worker."""

from support.visit import PAGES, Scenarios

scenarios = Scenarios(__file__)

RESTARTED = "Python restarted and lost its state, because it crashed"


def open_tools(visit, source):
    visit.site.add("/tools.py", source)
    return visit.open(attributes='data-webmcp-python="/tools.py"', libs=["clients"])


def test_each_crash_answers_every_call_and_clients_carry_on(visit):
    visit.page.clock.set_fixed_time(0)
    open_tools(visit, (PAGES / "crashing_tools.py").read_text())
    found = visit.call(scenarios.crashDuringCalls)
    assert found.pop("errors") == [f"{RESTARTED} (abort() was called)."] * 4
    assert found == {
        "before": ["1", "2"],
        "state": "asleep",
        "after": ["1", "0 roots", True],
        "isAnsweredOnce": True,
    }

    assert visit.call(scenarios.crashOverCustomTransport) == [f"{RESTARTED} (exit status 3).", "1"]
    assert visit.call(scenarios.call, "fill") == f"{RESTARTED} (out of memory)."
    visit.run("await WebMCP.start(); await WebMCP.runPython('import asyncio; await asyncio.sleep(0)')")

    assert RESTARTED in visit.run("return failure(() => WebMCP.runPython('import os; os.abort()'))")
    assert RESTARTED in visit.call(scenarios.call, "abort")
    assert "It stopped 5 times in 60 seconds" in visit.call(scenarios.call, "count")
    visit.page.clock.set_fixed_time(60)
    assert visit.call(scenarios.call, "count") == "1"


def test_a_file_that_crashes_python_leaves_the_javascript_tools_served(visit):
    open_tools(visit, "import os\nos.abort()")
    assert RESTARTED in visit.run("return failure(connect)")
    assert visit.run("mc.registerTool(tool('t')); return (await connect()).text('t')") == "t"
    assert "It stopped in a tools file, because it crashed" in visit.logged("could not start")
