"""Functions as people write them, beside the official SDK. A schema lists only what is accepted."""

import functools
import inspect
import math
from collections.abc import AsyncIterator, Awaitable, Generator, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from enum import Enum, IntEnum
from pathlib import Path
from threading import Lock
from typing import Annotated, Any, Generic, Literal, NamedTuple, NewType, Optional, TypedDict, TypeVar
from uuid import UUID

import pytest
from jsonschema import Draft202012Validator, FormatChecker
from mcp.server.mcpserver import MCPServer
from mcp_types.methods import parse_server_request
from pydantic import (
    AliasChoices,
    AliasPath,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictBool,
    StrictFloat,
    StrictInt,
    WithJsonSchema,
)
from pydantic.json_schema import SkipJsonSchema

from pywebmcp import Context, tool
from pywebmcp.authoring import function
from pywebmcp.authoring.elicitation import Form
from pywebmcp.core.errors import AuthorError, ClientError

T = TypeVar("T")
UserId = NewType("UserId", int)
MISSING = object()
NO_DEFAULT = object()


class Size(IntEnum):
    SMALL = 1


class Tone(Enum):
    PLAIN = "a"


class Box(BaseModel, Generic[T]):
    a: T


class Strict(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")
    a: int = None


class Aliased(BaseModel):
    number: int = Field(alias="a")


class Pair(NamedTuple):
    x: int
    y: int = 0


@dataclass
class Point:
    a: int
    tags: list[str] = field(default_factory=list)


@dataclass
class Seat:
    row: int


class Basket(BaseModel):
    a: int
    tags: list[str] = Field(default_factory=list)


class Answer(TypedDict):
    a: int


class Money:
    def __init__(self, cents):
        self.cents = cents


HINTS = [
    *(int, float, bool, str, bytes, Path, UUID, Decimal, date, Any, object, T, UserId, Size, Tone),
    *(StrictInt, StrictFloat, StrictBool, Literal[1, 2], Literal["a", 1, None], int | str, list[StrictInt]),
    *(
        list,
        set,
        frozenset,
        tuple,
        dict,
        set[int],
        tuple[int, ...],
        tuple[int, str],
        tuple[()],
        Sequence[int],
    ),
    *(dict[int, int], dict[float, int], dict[bool, int], dict[Tone, int], dict[Literal["a"], int]),
    *(dict[Size, int], dict[UUID, int], dict[date, int], dict[Annotated[str, Field(pattern="^a")], int]),
    *(Box[int], Box, Strict, Aliased, Pair, Point, Annotated[int, "A count."]),
    Annotated[tuple[int, int], Field(strict=True)],
    Annotated[set[int], Field(strict=True)],
    Annotated[Money, BeforeValidator(Money), WithJsonSchema({"type": "integer"})],
]
WITH_DEFAULTS = [
    *((hint, None) for hint in (int, str, list[int], Tone, Strict, Annotated[int, Field(ge=1)])),
    *((int, MISSING), (Any, MISSING), (set[int], {1}), (Path, Path("a")), (float, math.nan)),
    *(
        (list[float], [math.inf]),
        (bytes, b"\xff"),
        (Literal["a"], ""),
        (date, ""),
        (int, 1.5),
        (list[int], ()),
    ),
    *(
        (int, Field(0, ge=1)),
        (int, Field(None)),
        (str, Field("", pattern="^a")),
        (str, Field("", min_length=1)),
    ),
    *((int, Field(alias="from")), (int, Field(validation_alias=AliasChoices("first", "second")))),
    (int, Field(validation_alias=AliasPath("rows", 0))),
    (int, Field(serialization_alias="other")),
    (type[Money] | None, None),
    (int | SkipJsonSchema[None], None),
]
VALUES = [
    *(None, True, 0, 1, 1.0, 1.5, -1, 1e30, "", "a", "1", "null", "2026-03-01", str(UUID(int=1))),
    *([], [1], [1.0, 2.0], [1, "a"], [[1]], [{}], {}, {"a": 1}, {"a": 1.0}, {"a": None}, {"a": 1, "b": 2}),
    *({"number": 1}, {"1": 1}, {"1.5": 1}, {"true": 1}, {"2026-03-01": 1}, {str(UUID(int=1)): 1}),
]


@pytest.mark.parametrize(("hint", "default"), [*((hint, NO_DEFAULT) for hint in HINTS), *WITH_DEFAULTS])
def test_a_tool_accepts_all_that_its_schema_lists(declared, hint, default):
    def take(value: hint) -> bool:
        return True

    take.__defaults__ = None if default is NO_DEFAULT else (default,)
    tool(take)
    schema = declared.descriptor("take")["inputSchema"]
    [(key, parameter)] = schema["properties"].items()
    validator = Draft202012Validator(schema, format_checker=FormatChecker(["date", "uuid"]))
    candidates = [{}, {key: 1, "extra": 1}, *({key: value} for value in VALUES)]
    listed = list(filter(validator.is_valid, candidates))
    assert any(listed)
    if "default" in parameter:
        listed.append({key: parameter["default"]})
        validator.validate(listed[-1])
    for arguments in listed:
        assert declared.value("take", **arguments)


class Shop:
    def __call__(self, a: int) -> int:
        """Call it."""
        return a + 1

    @staticmethod
    def static(a: int) -> int:
        return a + 2

    @classmethod
    def of_class(cls, a: int) -> int:
        return a + 3


def wrapped(function):
    @functools.wraps(function)
    async def wrapper(*arguments, **named):
        return function(*arguments, **named)

    return wrapper


def keyword_only(*, a: int, missing: Any = MISSING, count: int = None) -> bool:  # noqa: RUF013
    return missing is MISSING and count is None


def generic(a: T) -> T:
    return a


def field_default(a: int = Field(description="A count."), b: int = Field(4)) -> int:
    return a + b


def clashing(a: int, model_dump: int = 1, schema: int = 2, json: int = 3) -> int:
    return a + model_dump + schema + json


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "target",
    [
        *(Shop(), Shop.static, Shop.of_class, wrapped(Shop.static), functools.cache(Shop.static)),
        *(lambda a: a, functools.partial(clashing, json=9), keyword_only, generic, field_default, clashing),
    ],
)
def test_the_official_sdk_gives_the_same_parameters_and_text(declared, target):
    if not hasattr(target, "__name__"):
        target.__name__ = "named"  # The SDK needs one, even with name=.
    server = MCPServer("peer")
    server.add_tool(target, name="f")
    tool("f")(target)
    [theirs] = declared.run_async(server.list_tools())
    ours = declared.descriptor("f")["inputSchema"]
    assert list(ours["properties"]) == list(theirs.input_schema["properties"])
    assert ours["required"] == theirs.input_schema["required"]
    result = declared.run_async(server.call_tool("f", {"a": "5" if target is not generic else 5}))
    sent = declared.call("f", a="5" if target is not generic else 5)
    assert sent["content"][0]["text"] == result.content[0].text


def counts(a: int) -> Iterator[int]:
    yield from range(a)


def counts_and_returns(a: int) -> Generator[int, None, None]:
    yield from range(a)


async def counts_later(a: int) -> AsyncIterator[int]:
    for number in range(a):
        yield number


def awaitable(a: int) -> Awaitable[int]:
    return wrapped(Shop.static)(a)


def locked(a: int, lock: type(Lock()), kind: type = int, hidden: SkipJsonSchema[Money] = MISSING) -> int:
    return kind(a)


def optional_context(a: int, /, ctx: Optional[Context] = None) -> bool:  # noqa: UP045
    return isinstance(ctx, Context)


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        *((target, [0, 1]) for target in (counts, counts_and_returns, counts_later)),
        (awaitable, 4),
        (vars(Shop)["static"], 4),
        (functools.partial(locked, lock=Lock()), 2),
        (optional_context, True),
    ],
)
def test_other_callables_give_structured_results(declared, target, expected):
    tool("f")(target)
    assert list(declared.parameters("f")) == ["a"]
    assert declared.value("f", a=2) == expected


def test_classes_objects_and_builtins_are_named_and_called(declared):
    for target in (Point, Basket, Shop(), math.sqrt, "a b".upper):
        assert tool(target) is target
    for name in ("Point", "Basket"):
        assert "".join(declared.call(name, a=1)["content"][0]["text"].split()) == '{"a":1,"tags":[]}'
    assert declared.descriptor("Basket")["description"] == "Basket"
    assert (declared.descriptor("Shop")["description"], declared.value("Shop", a=1)) == ("Call it.", 2)
    assert declared.call("sqrt", x=4)["content"][0]["text"] == "2.0"
    assert declared.call("upper")["content"][0]["text"] == "A B"


def test_text_in_annotated_describes_a_parameter(declared):
    @tool
    def find(
        a: Annotated[int, "First."],
        b: Annotated[int, "Loses.", Field(description="Second.")],
        c: Annotated[int, Field(validation_alias="third"), "Third."],
        d: Annotated[int, "Fourth."] | None = None,
    ):
        """Find.

        Args:
            a: Loses.
        """

    texts = {key: schema["description"] for key, schema in declared.parameters("find").items()}
    assert texts == {"a": "First.", "b": "Second.", "third": "Third.", "d": "Fourth."}


def test_null_stands_for_a_default_of_none(declared):
    tool(keyword_only)
    assert declared.parameters("keyword_only")["count"] == {"type": "integer"}
    assert declared.value("keyword_only", a=1, count=None) is True


TITLED = {"a": {"title": "First"}, "b": {"title": "Second"}}


@pytest.mark.parametrize(
    ("asked", "answer", "expected"),
    [
        *((hint, {"value": value}, value) for hint, value in [(str, "a"), (int, 1), (bool, False)]),
        *((choices, {"value": "a"}, "a") for choices in (Literal["a"], ["a", "b"], ["a"], TITLED)),
        *((choices, {"value": ["a"]}, ["a"]) for choices in (list[Literal["a"]], [["a", "b"]], [TITLED])),
        (Tone, {"value": "a"}, Tone.PLAIN),
        (list[Tone], {"value": ["a"]}, [Tone.PLAIN]),
        (str | None, {}, None),
        (StrictInt, {"value": 1.0}, 1),
        (Answer, {"a": 1}, {"a": 1}),
        (Seat, {"row": 1}, Seat(1)),
        (None, {}, {}),
    ],
)
def test_what_elicit_can_ask_for(asked, answer, expected):
    form = Form(asked)
    params = {"mode": "form", "message": "Choose", "requestedSchema": form.schema}
    parse_server_request("elicitation/create", "2025-11-25", params)
    Draft202012Validator(form.schema).validate(answer)
    assert form.read(answer) == expected


def test_choices_are_checked():
    with pytest.raises(ClientError, match="Input should be 'a' or 'b'"):
        Form(TITLED).read({"value": "c"})
    with pytest.raises(AuthorError, match="one or more choices of text"):
        Form([])


def test_a_partial_that_copies_its_functions_name_still_binds_its_arguments(declared):
    def price(unit: int, count: int, tip: int = 0) -> int:
        """Add it up."""
        return unit * count + tip

    bound = functools.update_wrapper(functools.partial(price, 7), price)
    tool(bound)
    tool("cached")(functools.cache(bound))
    tool("twice")(functools.update_wrapper(functools.partial(bound, 2), bound))
    assert declared.descriptor("price")["description"] == "Add it up."
    assert list(declared.parameters("price")) == ["count", "tip"]
    assert declared.value("price", count=2) == declared.value("cached", count=2) == 14
    assert declared.value("twice", tip=1) == 15


@pytest.mark.parametrize("cls", [Point, Basket])
def test_the_private_marker_of_a_default_factory_keeps_its_name(cls):
    marker = inspect.signature(cls).parameters["tags"].default
    assert function._is_default_factory_marker(marker), f"Update authoring/function.py for {type(marker)}."
