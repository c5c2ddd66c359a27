"""Progress, logging, elicitation, sampling and roots, as an author writes them."""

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


def only_request(declared):
    ((method, params, key),) = declared.requests
    parse_server_request(method, "2025-11-25", params)
    return method, params, key


def test_notifications_are_sent_whether_or_not_they_are_awaited(declared):
    @tool
    async def work(ctx: Context):
        await ctx.report_progress(1, 2, "Half")
        ctx.warning({"on": date(2026, 1, 2), "mean": math.nan, "id": 2**63 - 1}, logger_name="db")
        await ctx.info("Done")

    declared.call("work")
    assert declared.notifications == [
        (1, 2, "Half"),
        ("warning", {"on": "2026-01-02", "mean": "NaN", "id": "9223372036854775807"}, "db"),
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
    method, params, key = only_request(declared)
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
    assert declared.requests == []


def test_a_request_that_times_out_is_cancelled(declared, book, monkeypatch):
    cancelled = []
    monkeypatch.setattr(declared, "send_request", lambda *_: lambda: cancelled.append(True))

    async def call_with_timeout():
        async with asyncio.timeout(0):
            await book(Context(declared))

    with pytest.raises(TimeoutError):
        declared.run_async(call_with_timeout())
    assert cancelled == [True]


def test_a_context_without_a_request_has_no_client(declared, book):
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
    assert only_request(declared)[1] == {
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
    assert only_request(declared)[0] == "roots/list"
