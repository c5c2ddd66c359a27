"""Turns tools files into the records that the page reads, and says what became of each file."""

from collections.abc import Mapping
from pathlib import Path

from ..toolchain import report_progress
from ..wheels import Wheel
from .messages import FileRecord, Outcome
from .process import run_files

FNV_OFFSET_BASIS = 0xCBF29CE484222325
FNV_PRIME = 0x100000001B3
WITHOUT_A_RECORD = "A page starts Python to list its tools, and has none of them if it fails there too."


def content_hash(content: bytes) -> str:
    """Return the 64-bit FNV-1a hash, whatever the line endings. A page needs no `crypto.subtle` for it."""
    value = FNV_OFFSET_BASIS
    for byte in content.replace(b"\r\n", b"\n").replace(b"\r", b"\n"):
        value = (value ^ byte) * FNV_PRIME % 2**64
    return f"{value:x}"


def record(tools: list[Path], wheels: Mapping[str, list[Wheel]]) -> list[FileRecord]:
    """Return the records of the files that can be recorded. `wheels` has the wheels for each requirement."""
    contents = {path: path.read_bytes() for path in tools}
    hashes = [content_hash(content) for content in contents.values()]
    records: dict[str, FileRecord] = {}
    for path, own_hash, outcome in zip(contents, hashes, run_files(contents, wheels), strict=True):
        report_progress(_describe(path, outcome))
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
    if outcome["type"] == "not_recorded":
        place = f"{path}, line {outcome['line']}" if outcome["line"] else path
        return f"Did not record {place}: {outcome['reason']}\n  {WITHOUT_A_RECORD}"
    keys: dict[str, list[str]] = {}
    for each in outcome["declared"]:
        keys.setdefault(each["kind"], []).append(each["key"])
    groups = [f"{kind}{'s' if len(names) > 1 else ''} {', '.join(names)}" for kind, names in keys.items()]
    return f"Recorded {path}: {'; '.join(groups) or 'no declarations'}"
