"""From type hints to `inputSchema`, and from a client's JSON to the function's arguments."""

import functools
import json
import math
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from enum import Enum, IntEnum
from typing import Annotated, Any, Literal, NotRequired, TypedDict
from uuid import UUID

import pytest
from pydantic import BaseModel, ConfigDict, Field

from pywebmcp import tool
from pywebmcp.core.errors import AuthorError, InvalidArguments


class Colour(Enum):
    RED = "red"
    BLUE = "blue"


class Size(IntEnum):
    SMALL = 1


class Address(BaseModel):
    city: str
    colour: Colour = Colour.RED


class Booking(BaseModel):
    model_config = ConfigDict(strict=True)
    day: date


class Tree(BaseModel):
    children: list["Tree"] = []


@dataclass
class Point:
    x: int
    y: int = 0


class Filter(TypedDict):
    field: str
    limit: NotRequired[int]


class Cat(BaseModel):
    kind: Literal["cat"]


class Dog(BaseModel):
    kind: Literal["dog"]


def receive(declared, hint, sent):
    received = []

    @tool
    def take(value: hint):
        received.append(value)

    declared.call("take", value=sent)
    return received[0]


@pytest.mark.parametrize(
    ("hint", "sent", "expected"),
    [
        (Address, {"city": "Oslo", "colour": "blue"}, Address(city="Oslo", colour=Colour.BLUE)),
        (Booking, {"day": "2026-03-01"}, Booking(day=date(2026, 3, 1))),
        (Tree, {"children": [{}]}, Tree(children=[Tree()])),
        (Point, {"x": 1}, Point(1)),
        (Filter, {"field": "a"}, {"field": "a"}),
        (list[Filter], [{"field": "a", "limit": "3"}], [{"field": "a", "limit": 3}]),
        (Colour, "red", Colour.RED),
        (Size, 1, Size.SMALL),
        (date, "2026-03-01", date(2026, 3, 1)),
        (datetime, "2026-03-01T10:00", datetime(2026, 3, 1, 10)),
        (Decimal, "0.10", Decimal("0.10")),
        (UUID, str(UUID(int=1)), UUID(int=1)),
        (tuple[int, str], [1, "a"], (1, "a")),
        (set[int], [1, 1], {1}),
        (int, 2**70, 2**70),
        (int, 3.0, 3),
        (int | None, None, None),
        (Annotated[Cat | Dog, Field(discriminator="kind")], {"kind": "dog"}, Dog(kind="dog")),
        # JSON text is decoded where text is not allowed...
        (Address, '{"city": "Oslo"}', Address(city="Oslo")),
        (list[int] | None, "[1]", [1]),
        (Tree | None, "{}", Tree()),
        (int | None, "null", None),
        (Literal[1, 2], "2", 2),
        (bool, "false", False),
        # ...and nowhere else.
        (str | None, "[1]", "[1]"),
        (str | None, "null", "null"),
        (str, '"quoted"', '"quoted"'),
        (str | list[int], "[1]", "[1]"),
        (Literal["1", "2"], "1", "1"),
        (Any, "{}", "{}"),
        (list[str], ["[1]"], ["[1]"]),
    ],
)
def test_arguments_arrive_as_their_types(declared, hint, sent, expected):
    received = receive(declared, hint, sent)
    assert (type(received), received) == (type(expected), expected)


def test_a_lone_surrogate_is_refused_with_an_explanation(declared):
    with pytest.raises(InvalidArguments, match="half of a surrogate pair"):
        receive(declared, str, "cut \ud83d")


@pytest.mark.parametrize(
    "name", ["title", "type", "schema", "json", "model_config", "copy", "_hidden", "required"]
)
def test_a_parameter_may_have_any_name(declared, name):
    exec(f"@tool\ndef echo({name}: str) -> str: return {name}", {"tool": tool})
    assert declared.parameters("echo") == {name: {"type": "string"}}
    assert declared.value("echo", **{name: "kept"}) == "kept"


def test_fields_give_constraints_aliases_and_defaults(declared):
    @tool
    def search(
        start: Annotated[int, Field(alias="from", ge=1, description="First hit.")],
        tags: list[str] = Field(default_factory=list),  # noqa: B008
        most: float = math.inf,
    ) -> str:
        """Search.

        Args:
            start: Loses to the field's.
            tags: Labels.
        """
        return f"{start} {tags} {most}"

    assert declared.parameters("search") == {
        "from": {"type": "integer", "minimum": 1, "description": "First hit."},
        "tags": {"type": "array", "items": {"type": "string"}, "description": "Labels."},
        "most": {"type": "number"},
    }
    assert declared.value("search", **{"from": 2}) == "2 [] inf"


def test_references_are_inlined(declared):
    @tool
    def move(old: Address, new: Address | None, pet: Annotated[Cat | Dog, Field(discriminator="kind")]): ...

    assert "$" not in json.dumps(declared.descriptor("move"))
    assert declared.parameters("move")["old"]["properties"]["colour"]["enum"] == ["red", "blue"]


def test_only_recursive_references_stay(declared):
    @tool
    def plant(tree: Tree, at: Address) -> list[Tree]:
        return [tree]

    assert list(declared.descriptor("plant")["inputSchema"]["$defs"]) == ["Tree"]
    deep = {"children": [{"children": [{"children": []}]}]}
    assert declared.value("plant", tree=deep, at={"city": "Oslo"}) == [deep]


def test_every_wrong_argument_is_named_and_the_function_does_not_run(declared):
    @tool
    def ship(to: Address, count: Annotated[int, Field(gt=0)], note: str):
        pytest.fail("ran")

    with pytest.raises(InvalidArguments) as caught:
        declared.call("ship", to={"city": 5}, count=0, nite="x")
    assert str(caught.value) == (
        "Invalid arguments for tool 'ship': to.city: Input should be a valid string (got 5); "
        "count: Input should be greater than 0 (got 0); note: is required; nite: is not a parameter"
    )


def test_any_callable_can_be_a_tool(declared):
    class Shop:
        def price(self, count: int, /, **extras: int) -> int:
            """Add up."""
            return 10 * count + sum(extras.values())

    class Doubler:
        """Double."""

        def __call__(self, number: "int") -> "int":
            return 2 * number

    tool(Shop().price)
    tool("one")(functools.partial(Shop().price, 1))
    tool("cached")(functools.cache(Shop().price))
    tool("double")(Doubler())
    assert declared.value("price", count=2, tip=3) == 23
    assert declared.value("one") == 10
    assert declared.value("cached", count=3) == 30
    assert declared.value("double", number=4) == 8
    assert declared.descriptor("one")["description"] == "Add up."


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def f(*items: int): ...", r"Tool 'f': \*items cannot be filled"),
        ("def f(self, a: int): ...", "method with no object"),
        ("f = classmethod(len)", "is not callable, so it cannot be a tool"),
        ("f = type", "its parameters cannot be read"),
        ("import pydantic\ndef f(a: str = pydantic.Field(pattern='(')): ...", "the parameter 'a' cannot"),
        ("def f(a: int, b: 'Missing'): ...", "annotation of 'b' cannot be evaluated: name 'Missing'"),
        ("def f(a: int, b: memoryview): ...", "the parameter 'b' cannot come from JSON"),
        ("f = lambda: 1", "has no name to give its tool. Pass name="),
    ],
)
def test_a_function_that_cannot_be_a_tool_is_refused_when_declared(source, message):
    with pytest.raises(AuthorError, match=message):
        exec(f"{source}\ntool(f)", {"tool": tool})
