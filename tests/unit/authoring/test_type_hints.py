"""Evaluating annotations, however they are written."""

import pytest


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
