"""A recursive union costs in proportion to the value, and accepts what pydantic's own does."""

import json
from collections import Counter
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    field_serializer,
    model_validator,
)
from typing_extensions import TypedDict

from pywebmcp import tool
from pywebmcp.authoring import recursive_unions
from pywebmcp.core.errors import InvalidArguments

visits = []


class Leaf(BaseModel):
    name: Annotated[str, AfterValidator(lambda name: visits.append(name) or name)]
    limit: int = 0

    @field_serializer("name")
    def write(self, name) -> str:
        visits.append("written")
        return name


class And(BaseModel):
    op: Literal["and"]
    args: list["Node"]


@dataclass
class Or:
    args: list["Node"]
    op: Literal["or"] = "or"


class Not(TypedDict):
    args: list["Node"]
    op: Literal["not", "nor"]


Node = And | Or | Not | Leaf
And.model_rebuild()


def nested(depth, leaf):
    for level in range(depth):
        leaf = {"args": [leaf], "op": ("and", "or", "not")[level % 3]}
    return leaf


def test_a_leaf_is_validated_as_often_at_any_depth(declared):
    @tool
    def search(where: Node) -> str:
        return type(where).__name__

    @tool
    def saved(depth: int) -> Node:
        return nested(depth, {"name": "result"})

    def count_visits(depth):
        visits.clear()
        assert declared.value("search", where=nested(depth, {"name": "valid"})) == "Or"
        with pytest.raises(InvalidArguments, match=r"Leaf\.limit: Input should be a valid integer") as raised:
            declared.call("search", where=nested(depth, {"name": "invalid", "limit": "x"}))
        assert "\0" not in str(raised.value)
        declared.run("tool", "saved", "execute", {"depth": depth})
        return Counter(visits)

    assert count_visits(2).keys() == {"valid", "invalid", "result", "written"}
    assert count_visits(8) == count_visits(2)


class Sum(BaseModel):
    op: Literal["+", 1]
    default: "Sum | Minus | None" = None


class Minus(BaseModel):
    op: Literal["-"]
    day: Annotated[date, Field(strict=True)]


def test_an_unknown_tag_is_answered_with_the_known_ones(declared):
    @tool
    def evaluate(term: Sum) -> None: ...

    declared.call("evaluate", term={"op": "+", "default": {"op": "-", "day": "2026-01-02"}})
    with pytest.raises(InvalidArguments, match=r"term\.default: 'op' should be one of '\+', 1, '-' \(got"):
        declared.call("evaluate", term={"op": "+", "default": {"op": "*"}})


class Aliased(BaseModel):
    model_config = ConfigDict(validate_by_name=True)
    kind: Literal["xor"] = Field(alias="op")
    args: list["Mixed"]


class Lowered(BaseModel):
    op: Literal["if"]

    @model_validator(mode="before")
    @classmethod
    def lower(cls, value):
        return {"op": str(value.get("op")).lower()} if isinstance(value, dict) else value


Mixed = Aliased | Lowered | Sum | Node | int
Aliased.model_rebuild()
ORIGINAL, REWRITTEN = TypeAdapter(Aliased), TypeAdapter(Aliased)
recursive_unions.discriminate(REWRITTEN)
TAGS = st.sampled_from(["and", "or", "nor", "xor", "IF", "+", 1, 1.0, True, "1", None, []])
VALUES = st.recursive(
    st.sampled_from([1, "a", {"name": "a"}]),
    lambda inner: st.fixed_dictionaries(
        {"args": st.lists(inner, max_size=2)}, optional={"op": TAGS, "kind": TAGS, "name": st.just("a")}
    ),
    max_leaves=4,
)


@given(VALUES)
def test_the_outcome_is_pydantics_own(value):
    def outcome(adapter):
        try:
            return repr(adapter.validate_json(json.dumps({"op": "xor", "args": [value]})))
        except ValidationError:
            return None

    assert REWRITTEN.validator is not ORIGINAL.validator
    assert outcome(REWRITTEN) == outcome(ORIGINAL)


class All(TypedDict):
    args: list["All | Some | Leaf"]
    op: Literal["all"]


class Some(TypedDict):
    args: list["All | Some | Leaf"]
    op: Literal["some"]


def test_a_result_of_plain_dicts_is_written_as_often_at_any_depth(declared):
    @tool
    def saved(depth: int) -> Some:
        node = {"name": "a"}
        for _ in range(depth):
            node = {"args": [node], "op": "some"}
        return node

    def count_visits(depth):
        visits.clear()
        declared.run("tool", "saved", "execute", {"depth": depth})
        return Counter(visits)

    assert count_visits(8) == count_visits(2)
