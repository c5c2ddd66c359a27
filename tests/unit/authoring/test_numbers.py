"""A number stays exact on its way in and out, or the error has its path."""

import json
import math
from decimal import Decimal
from typing import Annotated, Any, Literal

import numpy as np
import pytest
from pydantic import AfterValidator, BaseModel, Field

from pywebmcp import Context, prompt, resource, tool
from pywebmcp.core.errors import AuthorError, InvalidArguments
from pywebmcp.core.results import StandardResult, tool_result
from pywebmcp.protocol.answers import to_answer

BIG = 1234567890123456789
ROUNDED = 1234567890123456800


class Row(BaseModel):
    id: int


@pytest.mark.parametrize("number", [2**53, -(2**53), 10**18, ROUNDED, 2**70, 1e300, 0.1234567890123456])
def test_a_number_that_javascript_keeps_is_sent(number):
    assert json.loads(to_answer(1, [number])["json"]) == [number]


@pytest.mark.parametrize(
    "number",
    [2**53 + 1, -BIG, 2**60, 10**30, 10**400, math.nan, -math.inf],
    ids=lambda number: str(number)[:20],
)
def test_any_other_number_is_refused_with_its_path(number):
    assert " at rows.1.id, which " in to_answer(1, {"rows": [0, {"id": number}]})["error"]["message"]
    assert to_answer(1, number)["type"] == "error"


def test_text_holds_any_integer(declared):
    def give():
        return {"id": np.int64(BIG), "huge": 10**400, "price": Decimal("0.10000000000000000001")}

    for decorator in (tool, prompt, resource("data://give")):
        decorator(give)
    text = f'{{"id":{BIG},"huge":{10**400},"price":"0.10000000000000000001"}}'
    assert json.loads(to_answer(1, declared.call("give"))["json"])["content"][0]["text"] == text
    assert declared.read("data://give")[0]["text"] == text
    assert declared.get("give")[0]["content"]["text"] == text
    assert tool_result(StandardResult(text)) == {
        "content": [{"type": "text", "text": text}],
        "isError": False,
    }


def test_a_schema_states_a_large_integer_in_words(declared):
    @tool
    def find(id: Annotated[int, Field(ge=0, le=2**63 - 1)] = BIG, kind: Literal[1, 2**53 + 1] = 1):
        return [id, kind]

    assert declared.parameters("find") == {
        "id": {"type": "integer", "minimum": 0, "description": f"(default: {BIG}) (maximum: {2**63 - 1})"},
        "kind": {"type": "integer", "default": 1, "description": "(enum: [1, 9007199254740993])"},
    }
    assert declared.call("find", kind="9007199254740993")["content"][0]["text"] == f"[{BIG},{2**53 + 1}]"
    with pytest.raises(InvalidArguments, match="less than or equal"):
        declared.call("find", id=str(2**63))
    with pytest.raises(AuthorError, match=r"at _meta\.id"):
        tool("other", meta={"id": BIG})(find)


def test_a_form_and_progress_keep_their_numbers(declared):
    @tool
    async def ask(ctx: Context):
        ctx.report_progress(np.int64(1), np.int64(2))
        return (await ctx.elicit("Which?", Annotated[int, Field(le=BIG)])).data

    declared.answers.append({"action": "accept", "content": {"value": 1}})
    declared.call("ask")
    field = declared.requests[0][1]["requestedSchema"]["properties"]["value"]
    assert field == {"type": "integer", "description": f"(maximum: {BIG})"}
    assert json.dumps(declared.notifications) == "[[1, 2, null]]"


def receive(declared, hint, value):
    received = []

    @tool
    def take(value: hint):
        received.append(value)

    declared.call("take", value=value)
    return received[0]


@pytest.mark.parametrize(
    ("hint", "value", "expected"),
    [
        (int, BIG, BIG),
        (int, str(ROUNDED), ROUNDED),
        (int, 10**18, 10**18),
        (int, 1e30, 10**30),
        (float, ROUNDED, float(ROUNDED)),
        (Any, 1.2345678901234567e30, 1.2345678901234567e30),
    ],
)
def test_an_argument_that_is_exact_or_a_float_is_accepted(declared, hint, value, expected):
    assert receive(declared, hint, value) == expected


@pytest.mark.parametrize(
    ("hint", "value", "path"),
    [
        (int, 2**53, "value"),
        (int, 1.2345678901234567e30, "value"),
        (Decimal, -ROUNDED, "value"),
        (list[Row], [{"id": 1}, {"id": ROUNDED}], "value.1.id"),
        (dict, {"id": ROUNDED}, "value.id"),
    ],
)
def test_an_integer_that_may_have_been_rounded_is_refused(declared, hint, value, path):
    with pytest.raises(InvalidArguments, match=f": {path}: JavaScript may have rounded"):
        receive(declared, hint, value)


def test_a_call_uses_the_values_of_its_own_validation_once(declared):
    validated = []

    @tool
    def take(id: Annotated[int, AfterValidator(lambda id: validated.append(id) or id)]) -> int:
        return id

    assert declared.run("tool", "take", "validate", {"id": "1"}) == {"id": 1}
    assert [declared.value("take", id=id) for id in (2, "1", "1")] == [2, 1, 1]
    assert validated == [1, 2, 1]
