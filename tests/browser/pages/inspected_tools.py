"""A tool of each shape that the inspector must be able to call."""

import asyncio
import base64
import datetime
from typing import Literal

from pydantic import BaseModel, Field

from pywebmcp import Context, Image, prompt, resource, tool

RED_PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC"


@tool
def add(a: int, b: int) -> int:
    """Add two numbers."""
    return a + b


class Part(BaseModel):
    name: str
    size: Literal["small", "large"] = "small"
    parts: list["Part"] = []
    spare: "Part | None" = None


@tool
def order(part: Part, position: tuple[int, float], code: int | str, counts: dict[str, int], note: str | None):
    """Return what it was given."""
    return repr((part.model_dump(exclude_defaults=True), position, code, counts, note))


@tool
def draw() -> Image:
    """Draw one pixel."""
    return Image(data=base64.b64decode(RED_PIXEL))


@tool
def divide(by: int) -> float:
    """Divide one by a number."""
    return 1 / by


@tool
async def wait(ctx: Context) -> None:
    """Report progress, and never end."""
    await ctx.info("begun")
    await ctx.report_progress(1, 4, "waiting")
    await asyncio.Event().wait()


class Guest(BaseModel):
    age: int


@tool
async def book(ctx: Context) -> str:
    """Ask for an age."""
    return repr(await ctx.elicit("How old is the guest?", Guest))


@resource("notes://{folder}/all{?limit}")
def notes(folder: str, limit: int = 10) -> str:
    """The notes in a folder."""
    return f"{limit} notes in {folder}"


@prompt
def greet(name: str) -> str:
    """Greet someone."""
    return f"Say hello to {name}"


class Table(BaseModel):
    name: str
    day: datetime.date
    seats: int = Field(title="Number of guests", ge=1, le=10)


@tool
async def reserve(ctx: Context) -> str:
    """Ask for a table's details."""
    await ctx.info("asking")
    return repr(await ctx.elicit("Which table?", Table))
