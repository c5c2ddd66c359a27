"""Running a function: cancellation, and who learns of a failure."""

import asyncio
import sys

import pytest

from pywebmcp import (
    ToolError,
    tool,
)
from pywebmcp.authoring import execution
from pywebmcp.core.errors import ExecutionError


def test_cancelling_the_request_cancels_an_async_tool(declared, caplog):
    outcomes = []

    async def scenario():
        started, cancelled = asyncio.Event(), asyncio.Event()

        @tool
        async def wait():
            started.set()
            try:
                await asyncio.Future()
            except asyncio.CancelledError:
                cancelled.set()
                raise

        call = declared.start("tool", "wait", "execute", {}, outcomes.append)
        await started.wait()
        call.cancel()
        await cancelled.wait()

    declared.run_async(scenario())
    assert (outcomes, caplog.text) == ([], "")


@pytest.mark.filterwarnings("error")
def test_a_tool_cancelled_before_its_first_step_never_runs(declared):
    ran = []

    @tool
    async def pay():
        ran.append(True)

    async def scenario():
        declared.start("tool", "pay", "execute", {}, ran.append).cancel()
        await asyncio.wait(asyncio.all_tasks() - {asyncio.current_task()})

    declared.run_async(scenario())
    assert ran == []


def test_a_tool_errors_message_reaches_the_agent_and_not_the_console(declared, caplog):
    async def refuse():
        raise ToolError("Open a file first.")

    @tool
    async def grouped():
        async with asyncio.TaskGroup() as group:
            group.create_task(refuse())

    tool(refuse)
    for name in ("refuse", "grouped"):
        with pytest.raises(ExecutionError, match=r"^Open a file first\.$"):
            declared.call(name)
    assert not caplog.text


@pytest.mark.parametrize(
    "error", [KeyError("private"), SystemExit("private"), asyncio.CancelledError("private")]
)
@pytest.mark.parametrize("name", ["now", "later"])
def test_any_other_exception_is_traced_in_the_console_from_the_authors_line(declared, caplog, name, error):
    lines = []

    @tool
    def now():
        lines.append(sys._getframe().f_lineno + 1)
        raise error.with_traceback(None)

    @tool
    async def later():
        now()

    with pytest.raises(ExecutionError) as caught:
        declared.call(name)
    assert str(caught.value).startswith(f"Tool '{name}' failed with {type(error).__name__}.")
    assert "private" not in str(caught.value)
    assert f'"{__file__}", line {lines[0]}, in now' in caplog.text
    assert "private" in caplog.text
    assert execution.__file__ not in caplog.text
