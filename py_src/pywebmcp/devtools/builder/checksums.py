"""Hashes the files in a folder. A process reads each file once, unless it changes."""

import functools
import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path


def file_hashes(folder: Path) -> dict[str, str]:
    """Return the SHA-256 hash of each file by its relative path, or "" for one that cannot be read."""
    hashes = {}
    for parent, _, names in os.walk(folder):
        relative = Path(parent).relative_to(folder).as_posix()
        for name in names:
            hashes[f"{relative}/{name}".removeprefix("./")] = _file_hash(os.path.join(parent, name))
    return hashes


def checksum(hashes: Mapping[str, str]) -> str:
    """Return one hash for all these files and their paths."""
    return hashlib.sha256(json.dumps(hashes, sort_keys=True).encode()).hexdigest()


def _file_hash(path: str) -> str:
    try:
        stat = os.stat(path)
        return _read_hash(path, (stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))
    except OSError:
        return ""


@functools.lru_cache(maxsize=10_000)
def _read_hash(path: str, version: tuple[int, ...]) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
