"""A tool that takes a recursive union with no declared discriminator."""

from typing import Literal

from pydantic import BaseModel

from pywebmcp import tool


class Leaf(BaseModel):
    name: str


class Junction(BaseModel):
    args: list["Junction | Negation | Leaf"]
    op: Literal["and", "or"]


class Negation(BaseModel):
    args: list["Junction | Negation | Leaf"]
    op: Literal["not"]


@tool
def search(value: Junction | Negation | Leaf) -> str:
    """Name the outermost node."""
    return type(value).__name__
