"""Progress, logging, elicitation, sampling, roots and cancellation, as an author writes them."""

import asyncio
import math
from datetime import date
from enum import Enum
from typing import Literal

import pytest
from mcp_types.methods import parse_server_request
from pydantic import BaseModel, Field

from pywebmcp import AssistantMessage, ClientError, Context, Image, tool
from pywebmcp.core.errors import ExecutionError


class Seat(Enum):
    AISLE = "aisle"
    WINDOW = "window"


class Trip(BaseModel):
    day: date = Field(description="When you leave.")
    seat: Seat = Seat.AISLE
    meals: list[Literal["lunch", "dinner"]] = []
    note: str | None = None


def question(declared):
    ((method, params, key),) = declared.questions
    parse_server_request(method, "2025-11-25", params)
    return method, params, key


@pytest.mark.parametrize("future", ["", "from __future__ import annotations"])
@pytest.mark.parametrize(
    "parameter",
    [
        "c: Context",
        "c: 'Context'",
        "c: pywebmcp.Context",
        "c: Context | None = None",
        "c: Optional['Context'] = None",
        "c: Annotated[Context, 'request']",
        "c: Context[None, None]",
        "c: Renamed",
        "c: Mine",
        "*, c: Context = None",
    ],
)
def test_context_stays_out_of_the_schema_however_it_is_written(declared, future, parameter):
    source = f"""{future}
from typing import Annotated, Optional
import pywebmcp
from pywebmcp import Context, Context as Renamed, tool
class Mine(Context): ...
@tool
def check(a: int, {parameter}) -> bool:
    return isinstance(c, Context)
"""
    exec(source, {"__name__": "tools"})
    assert list(declared.parameters("check")) == ["a"]
    assert declared.value("check", a=1) is True


def test_postponed_annotations_find_local_classes_and_a_context_imported_for_type_checkers(declared):
    source = """from __future__ import annotations
from pydantic import BaseModel
from pywebmcp import tool
def declare():
    class Item(BaseModel):
        count: int
    @tool
    def twice(item: Item, ctx: Context) -> Item:
        return Item(count=2 * item.count)
declare()
"""
    exec(source, {"__name__": __name__})
    assert declared.call("twice", item={"count": 2})["structuredContent"] == {"count": 4}


def test_reports_go_out_whether_or_not_they_are_awaited(declared):
    @tool
    async def work(ctx: Context):
        await ctx.report_progress(1, 2, "Half")
        ctx.warning({"on": date(2026, 1, 2), "mean": math.nan}, logger_name="db")
        await ctx.info("Done")

    declared.call("work")
    assert declared.reports == [
        (1, 2, "Half"),
        ("warning", {"on": "2026-01-02", "mean": None}, "db"),
        ("info", "Done", None),
    ]


def test_a_wrong_log_level_lists_the_right_ones():
    with pytest.raises(ValueError, match=r"'warn' is not a log level\. Use one of: debug, info"):
        Context().log("warn", "x")


@pytest.fixture
def book():
    @tool
    async def book(ctx: Context) -> Trip | str:
        answer = await ctx.elicit("Where to?", Trip, key="trip")
        return answer.data if answer.action == "accept" else answer.action

    return book


def test_elicit_sends_a_flat_form_and_gives_the_model(declared, book):
    declared.answers = [{"action": "accept", "content": {"day": "2026-03-01", "meals": ["lunch"]}}]
    assert declared.value("book") == {"day": "2026-03-01", "seat": "aisle", "meals": ["lunch"], "note": None}
    method, params, key = question(declared)
    assert (method, params["message"], key) == ("elicitation/create", "Where to?", "trip")
    assert params["requestedSchema"] == {
        "type": "object",
        "required": ["day"],
        "properties": {
            "day": {"type": "string", "format": "date", "description": "When you leave."},
            "seat": {"type": "string", "enum": ["aisle", "window"], "default": "aisle", "title": "Seat"},
            "meals": {
                "type": "array",
                "items": {"type": "string", "enum": ["lunch", "dinner"]},
                "default": [],
            },
            "note": {"type": "string"},
        },
    }


@pytest.mark.parametrize("action", ["decline", "cancel"])
def test_the_user_may_refuse(declared, book, action):
    declared.answers = [{"action": action}]
    assert declared.value("book") == action


def test_an_answer_that_does_not_fit_is_the_clients_error(declared, book):
    declared.answers = [{"action": "accept", "content": {"day": "soon"}}]
    with pytest.raises(ClientError, match="does not fit the form: day: "):
        declared.call("book")


def test_a_nested_model_cannot_be_a_form(declared, caplog):
    class Journey(BaseModel):
        outward: Trip

    @tool
    async def plan(ctx: Context):
        await ctx.elicit("Plan it", Journey)

    with pytest.raises(ExecutionError):
        declared.call("plan")
    assert "cannot ask for the field 'outward'" in caplog.text
    assert declared.questions == []


def test_a_question_that_times_out_is_taken_back(declared, book, monkeypatch):
    withdrawn = []
    monkeypatch.setattr(declared, "send_request", lambda *_: lambda: withdrawn.append(True))

    async def impatient():
        async with asyncio.timeout(0):
            await book(Context(declared))

    with pytest.raises(TimeoutError):
        declared.run_async(impatient())
    assert withdrawn == [True]


def test_a_context_of_no_request_serves_unit_tests(declared, book):
    with pytest.raises(ClientError, match="needs an MCP client"):
        declared.run_async(book(Context()))


def test_sampling_takes_text_messages_and_images(declared):
    @tool
    async def caption(ctx: Context) -> str:
        turns = ["Look", AssistantMessage("At what?"), Image(data=b"abc")]
        reply = await ctx.session.create_message(turns, max_tokens=9, system_prompt="Be brief.")
        return f"{reply.content.text} {reply.stop_reason}"

    declared.answers = [{"model": "m", "content": {"type": "text", "text": "A cat"}, "stopReason": "endTurn"}]
    assert declared.value("caption") == "A cat endTurn"
    assert question(declared)[1] == {
        "maxTokens": 9,
        "systemPrompt": "Be brief.",
        "messages": [
            {"role": "user", "content": {"type": "text", "text": "Look"}},
            {"role": "assistant", "content": {"type": "text", "text": "At what?"}},
            {"role": "user", "content": {"type": "image", "data": "YWJj", "mimeType": "image/png"}},
        ],
    }


def test_roots_and_capabilities_read_as_in_the_sdk(declared):
    @tool
    async def where(ctx: Context) -> list[str]:
        assert ctx.client_capabilities.elicitation
        assert ctx.client_capabilities.sampling is None
        return [root.uri for root in (await ctx.list_roots()).roots]

    declared.answers = [{"roots": [{"uri": "file:///a"}]}]
    assert declared.value("where") == ["file:///a"]
    assert question(declared)[0] == "roots/list"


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
