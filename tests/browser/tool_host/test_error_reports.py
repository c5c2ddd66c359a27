"""Tracebacks reach the test and not the agent, and a write that will be lost gets a warning."""

import json
import traceback

import pytest

from pywebmcp.testing import ToolFailed, WebMCP

TOOLS = """
import asyncio, pathlib, sqlite3, tempfile
from pywebmcp import Context, ToolError, tool

@tool
async def lookup(key: str, ctx: Context, ask: bool = False) -> None:
    if ask:
        await ctx.elicit("Go on?", bool)
    {}[key] if key else None
    raise ToolError("Give a key.")

@tool
def save(how: str) -> None:
    if how == "scratch":
        # Nothing foresees this import, so the runtime writes the library's files during the call.
        __import__("mail" + "box")
        pathlib.Path(tempfile.mkdtemp(), "a").write_text("a")
    elif how == "sqlite":
        sqlite3.connect("pantry.db").close()
    else:
        pathlib.Path("notes.txt").write_text("a")

@tool
def beside() -> str:
    return (pathlib.Path(__file__).parent / "data.csv").read_text()
"""
BODY = """<script>
  mc.registerTool(tool("throws", function inJavaScript() { throw Error("No luck."); }));
</script>"""


def failure(client, name, **arguments):
    with pytest.raises(ToolFailed) as raised:
        client.call(name, **arguments)
    return raised.value


def test_errors_and_warnings_reach_who_can_act_on_them(visit, thread):
    visit.site.add("/tools.py", TOOLS)
    attributes = f'data-webmcp-python="/tools.py" data-webmcp-thread="{thread}" data-webmcp-user=ada'
    client = WebMCP(visit.open(BODY, attributes=attributes).page)

    # A second call of the same tool begins and fails while the first one waits.
    inner = []

    def fail_meanwhile(params):
        client.on_elicit = lambda params: {"action": "decline"}
        inner.append(failure(client, "lookup", key="inner"))
        return {"action": "decline"}

    client.on_elicit = fail_meanwhile
    outer = failure(client, "lookup", key="outer", ask=True)
    for error, own, other in [(outer, "outer", "inner"), (inner[0], "inner", "outer")]:
        assert f"KeyError: '{own}'" in error.traceback
        assert other not in error.traceback
        assert error.traceback in "".join(traceback.format_exception(error))
        assert own not in json.dumps(error.result.content) + str(error)
    assert failure(client, "lookup", key="").traceback is None
    thrown = failure(client, "throws")
    assert (str(thrown), "inJavaScript" in thrown.traceback) == ("No luck.", True)
    assert "--package" in failure(client, "beside").traceback

    def warnings():
        kept = [text for text in visit.page.evaluate("__pywebmcp.problems") if "page.storage" in text]
        assert [line for line in visit.console if "page.storage" in line] == [
            f"warning: pywebmcp: {text}" for text in kept
        ]
        return [text.partition(" ")[0] for text in kept]

    client.call("save", how="scratch")
    assert warnings() == []
    client.call("save", how="sqlite")
    client.call("save", how="text")
    assert warnings() == ["/home/pyodide/pantry.db"]
