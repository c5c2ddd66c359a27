"""Tools that take and give integers of any size."""

from pywebmcp import page, remove_tool, tool  # noqa: F401


@tool
def following(id: int) -> dict[str, int]:
    return {"id": id + 1}


@tool
def as_text(id: int):
    return id


@page.expose
def parse_following(text):
    return following(int(text))
