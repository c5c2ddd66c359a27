"""Everything works on a page that has replaced `Promise`."""

import pytest

from support.site import ROOT
from support.visit import Scenarios

scenarios = Scenarios(__file__)
# This version lacks `Promise.withResolvers`.
LIBRARY = ROOT / "node_modules/zone.js/bundles/zone.umd.js"
SCRIPT = '<script src="/library.js"></script>'
FORM = '<form toolname="form" tooldescription="A form" toolautosubmit><button>Send</button></form>'
TOOLS = """
import asyncio

import js
from pyodide.ffi import run_sync

from pywebmcp import tool

@tool
async def awaiting() -> str:
    await asyncio.sleep(0)
    return await js.Promise.resolve("awaited")

@tool
async def blocking() -> str:
    await asyncio.sleep(0)
    return run_sync(js.Promise.resolve("resumed"))
"""


@pytest.mark.parametrize(("thread", "order"), [("page", "before"), ("worker", "after")])
def test_tools_work_with_zone_js(visit, thread, order):
    visit.site.add("/library.js", LIBRARY.read_bytes())
    visit.site.add("/tools.py", TOOLS)
    visit.open(
        FORM + (SCRIPT if order == "after" else ""),
        before=SCRIPT if order == "before" else "",
        attributes=f'data-webmcp-python="/tools.py" data-webmcp-thread="{thread}"',
        libs=["clients"],
    )
    assert visit.run("return Promise !== (async () => {})().constructor")

    answers = visit.call(scenarios.useTools)
    assert "ZeroDivisionError" in answers.pop("runPython")
    assert "rejected" in answers.pop("rejecting")
    assert answers == {
        "javascript": "resolved",
        "awaiting": "awaited",
        "blocking": "resumed",
        "added": "added",
        "form": "submitted",
        "isUnchanged": True,
    }
    assert [line for line in visit.console if "uncaught" in line or "Unhandled" in line] == []
