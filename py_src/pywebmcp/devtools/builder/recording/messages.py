"""What the build and its interpreter send to each other, as JSON. A file is known by its index in the job."""

from typing import Literal, TypedDict

from pywebmcp.core.catalogue import Kind


class Removed(TypedDict):
    kind: Kind
    key: str


class Declared(Removed):
    completes: bool
    json: str


class FileRecord(TypedDict):
    """`FileRecord` in loader/build.d.ts."""

    hash: str
    requires: list[str]
    removed: list[Removed]
    declared: list[Declared]
    instructions: list[str]


class Recorded(TypedDict):
    type: Literal["recorded"]
    requires: list[int]
    removed: list[Removed]
    declared: list[Declared]
    instructions: list[str]


class NotRecorded(TypedDict):
    type: Literal["not_recorded"]
    reason: str
    line: int | None


class Started(TypedDict):
    type: Literal["started"]
    index: int


class LineReached(TypedDict):
    """The running file has reached a line for the first time."""

    type: Literal["line"]
    line: int


Outcome = Recorded | NotRecorded
Event = Started | LineReached | Outcome


class ToolsFile(TypedDict):
    name: str
    source: str
    has_requirements: bool
    wheels: list[str]
    """The paths of its wheels in the interpreter's file system."""
    libraries_text: str
    """Its source and what its packages say, to search for the optional libraries that it needs."""
    skip: bool
    """An earlier interpreter found that it cannot be recorded."""


def not_recorded(reason: str, line: int | None) -> NotRecorded:
    return {"type": "not_recorded", "reason": reason, "line": line}
