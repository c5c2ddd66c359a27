"""A recursive union with a discriminator costs in proportion to the value."""

from collections import Counter
from dataclasses import dataclass
from typing import Annotated, Literal

import pytest
from pydantic import AfterValidator, BaseModel, Field, field_serializer
from typing_extensions import TypedDict

from pywebmcp import tool
from pywebmcp.core.errors import InvalidArguments

visits = []


class Leaf(BaseModel):
    name: Annotated[str, AfterValidator(lambda name: visits.append(name) or name)]
    op: Literal["leaf"]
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


Node = Annotated[And | Or | Not | Leaf, Field(discriminator="op")]
And.model_rebuild()


def nested(depth, leaf):
    leaf = leaf | {"op": "leaf"}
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
        with pytest.raises(InvalidArguments, match=r"leaf\.limit: Input should be a valid integer"):
            declared.call("search", where=nested(depth, {"name": "invalid", "limit": "x"}))
        declared.run("tool", "saved", "execute", {"depth": depth})
        return Counter(visits)

    assert count_visits(2).keys() == {"valid", "invalid", "result", "written"}
    assert count_visits(8) == count_visits(2)


def test_an_unknown_tag_is_answered_with_the_known_ones(declared):
    @tool
    def search(where: Node) -> None: ...

    with pytest.raises(InvalidArguments, match="expected tags: 'and', 'or', 'not', 'nor', 'leaf'"):
        declared.call("search", where={"op": "and", "args": [{"op": "xor"}]})
