"""What the build and its child process send to each other. A file is known by its index in the job."""

from typing import Literal, TypedDict

from pywebmcp.core.catalogue import Kind

HOST = "recording.invalid"
"""It is in a file's URL and its working folder, so a declaration that contains it was made from those."""


class Removed(TypedDict):
    kind: Kind
    key: str


class Declared(Removed):
    completes: bool
    json: str


class Effects(TypedDict):
    removed: list[Removed]
    declared: list[Declared]
    instructions: list[str]


class FileRecord(Effects):
    """`FileRecord` in loader/build.d.ts."""

    hash: str
    requires: list[str]


class Recorded(Effects):
    type: Literal["recorded"]
    requires: list[int]


class Problem(TypedDict):
    type: Literal["failed", "not_recorded"]
    """A file that has failed would do so in a page too."""
    reason: str
    line: int | None


Outcome = Recorded | Problem


class ToolsFile(TypedDict):
    name: str
    source: str
    wheels: list[str]
    """The names of its pure wheels."""
    native_modules: list[str]
    """The top-level modules of its other wheels, which only a browser can load."""
    libraries_text: str
    """Its source and what its packages say, to search for the optional libraries that it needs."""
    skip: bool
    """An earlier process found that it cannot be recorded."""


class Job(TypedDict):
    files: list[ToolsFile]
    wheels: dict[str, bytes]
    """By their package's name."""
    installed: dict[str, str]
    """The modules of this machine that the child may import, each with the folder that holds it."""
    page_pydantic: str
    time_limit: float
