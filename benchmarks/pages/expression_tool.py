"""A tool that takes a recursive union with a discriminator."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from pywebmcp import tool


class Leaf(BaseModel):
    name: str
    op: Literal["leaf"]


class Junction(BaseModel):
    args: list["Node"]
    op: Literal["and", "or"]


class Negation(BaseModel):
    args: list["Node"]
    op: Literal["not"]


Node = Annotated[Junction | Negation | Leaf, Field(discriminator="op")]


@tool
def search(value: Node) -> str:
    """Name the outermost node."""
    return type(value).__name__
