"""Turns tools files into the records that the page reads, and says what became of each file."""

from collections.abc import Callable, Mapping
from pathlib import Path

from pywebmcp.core.errors import AuthorError

from ..errors import BuildError
from ..wheels import Wheel
from .messages import FileRecord, Outcome
from .process import run_files

FNV_OFFSET_BASIS = 0xCBF29CE484222325
FNV_PRIME = 0x100000001B3
WITHOUT_A_RECORD = "Every visitor whose browser has WebMCP will download Python to list its tools."


def content_hash(content: bytes) -> str:
    """Return the 64-bit FNV-1a hash, whatever the line endings. A page needs no `crypto.subtle` for it."""
    value = FNV_OFFSET_BASIS
    for byte in content.replace(b"\r\n", b"\n").replace(b"\r", b"\n"):
        value = (value ^ byte) * FNV_PRIME % 2**64
    return f"{value:x}"


def record(
    tools: list[Path], wheels: Mapping[str, list[Wheel]], report: Callable[[str], None] = lambda text: None
) -> list[FileRecord]:
    """Return the records of the files that can be recorded, or raise `BuildError` if a page cannot run one.

    `wheels` has the wheels for each requirement. `report` is told what became of each file.
    """
    contents = {path: path.read_bytes() for path in tools}
    hashes = [content_hash(content) for content in contents.values()]
    try:
        outcomes = run_files(contents, wheels) if tools else []
    except AuthorError as error:
        raise BuildError(str(error)) from None
    records: dict[str, FileRecord] = {}
    for path, own_hash, outcome in zip(contents, hashes, outcomes, strict=True):
        if outcome["type"] == "failed":
            raise BuildError(_describe(path, outcome))
        report(_describe(path, outcome))
        if outcome["type"] == "recorded" and own_hash not in records:
            records[own_hash] = {
                "hash": own_hash,
                "requires": list(dict.fromkeys(hashes[index] for index in outcome["requires"])),
                "removed": outcome["removed"],
                "declared": outcome["declared"],
                "instructions": outcome["instructions"],
            }
    return list(records.values())


def _describe(path: Path, outcome: Outcome) -> str:
    if outcome["type"] != "recorded":
        place = f"{path}, line {outcome['line']}" if outcome["line"] else path
        problem = f"{place}: {outcome['reason']}"
        is_fatal = outcome["type"] == "failed"
        return problem if is_fatal else f"Warning: did not record {problem}\n  {WITHOUT_A_RECORD}"
    keys: dict[str, list[str]] = {}
    for each in outcome["declared"]:
        keys.setdefault(each["kind"], []).append(each["key"])
    groups = [f"{kind}{'s' if len(names) > 1 else ''} {', '.join(names)}" for kind, names in keys.items()]
    return f"Recorded {path}: {'; '.join(groups) or 'no declarations'}"
