"""Tools, a resource and a prompt that use each feature of the Python API."""

import io
import itertools
import zipfile
from typing import Any, Literal, TypedDict

import js
from pydantic import BaseModel
from shared import todos

from pywebmcp import Context, ToolError, notify_resource_updated, prompt, resource, tool


class Confirm(BaseModel):
    sure: bool


class Found(TypedDict):
    missing: str | None
    data: dict[str, Any]


@tool
def add_todo(text: str, priority: Literal["low", "high"] = "low") -> int:
    """Add an item to the list and return its number."""
    if not text:
        raise ToolError("Say what to do.")
    todos.append(text)
    if hasattr(js, "document"):
        js.document.title = f"{text} ({priority}) é"
    notify_resource_updated("todo://1")
    return len(todos)


@tool
def crash() -> float:
    return 1 / 0


@tool
def archive() -> list[str]:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as written:
        written.writestr("a.txt", "text", zipfile.ZIP_DEFLATED)
    return zipfile.ZipFile(file).namelist()


@tool(meta={"shop/kind": "view"})
def look() -> Found:
    return {"missing": js.document.body.getAttribute("id"), "data": js.eval("({a: [1, null, new Date(0)]})")}


@tool
async def clear(ctx: Context) -> str:
    js.runs = getattr(js, "runs", 0) + 1
    await ctx.info("Asking")
    answer = await ctx.elicit("Clear the list?", Confirm)
    reply = await ctx.create_message("Say goodbye", max_tokens=5)
    roots = await ctx.list_roots()
    return f"{answer.data.sure} {reply.content.text} {roots.roots[0].uri}"


@tool
async def wait(ctx: Context) -> None:
    try:
        for step in itertools.count():
            await ctx.report_progress(step)
    finally:
        notify_resource_updated("todo://1")


@tool
def take_runs() -> int:
    """Say how often `clear` has begun since this was last asked."""
    runs, js.runs = js.runs, 0
    return runs


@resource("todo://{number}")
def todo(number: int) -> str:
    return todos[number - 1]


@prompt
def plan(mood: Literal["calm", "busy"]) -> str:
    return f"Plan a {mood} day."
