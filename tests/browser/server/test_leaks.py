"""Memory does not grow with use. `PYWEBMCP_LEAKS=full` makes the run twenty times as long."""

import os

import pytest

from support.visit import PAGES, Scenarios

scenarios = Scenarios(__file__)


DIVISOR = 1 if os.environ.get("PYWEBMCP_LEAKS") == "full" else 20
ALLOWED_GROWTH = {
    "proxies of Python objects": 5,
    "proxies of JavaScript objects": 5,
    "Python bytes": 50_000,
    "wasm bytes": 0,
    "JavaScript bytes": 300_000,
}
MEASURE = (PAGES / "measure_memory.py").read_text("utf-8")


def measure(visit, session):
    visit.run("await drained(); await WebMCP.runPython(given)", MEASURE)
    session.send("HeapProfiler.collectGarbage")
    counts = [*map(int, visit.run("return counts").split()), session.send("Runtime.getHeapUsage")["usedSize"]]
    return dict(zip(ALLOWED_GROWTH, counts, strict=True))


@pytest.mark.timeout(1800 // DIVISOR)
def test_proxies_and_both_heaps_come_back_to_their_level(visit, site):
    site.add("/tools.py", "from pywebmcp import tool\n@tool\nasync def double(n: int) -> int: return 2 * n")
    form = "<form toolname=form tooldescription=d><input name=a></form>"
    visit.open(form, attributes="data-webmcp-python=tools.py", libs=["clients"], state="awake")
    session = visit.page.context.new_cdp_session(visit.page)
    # The first measurement starts the tracing, and the first use fills caches.
    measure(visit, session)
    visit.call(scenarios.callRegisterAndRestart, 1100, 50, 4)
    before = measure(visit, session)
    visit.call(
        scenarios.callRegisterAndRestart, 100_000 // DIVISOR, 10_000 // DIVISOR, 100 if DIVISOR == 1 else 20
    )
    growth = {name: level - before[name] for name, level in measure(visit, session).items()}
    print(before, growth)
    assert {name: grown for name, grown in growth.items() if grown > ALLOWED_GROWTH[name]} == {}
    assert [line for line in visit.console if "has no record of" not in line] == []
