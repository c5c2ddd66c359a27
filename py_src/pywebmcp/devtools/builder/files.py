"""Hashes, reads and writes files, and finds the folder for those that are cached."""

import hashlib
import os
from collections.abc import Mapping
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    return Path(os.environ.get("PYWEBMCP_CACHE") or platformdirs.user_cache_dir("pywebmcp")).absolute()


def digest(*parts: bytes) -> str:
    """Return a short hash of the parts, for use in a path."""
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()[:16]


def read_tree(folder: Path) -> dict[str, bytes]:
    """Return every file under a folder by its relative path, except those in `__pycache__`."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and path.parent.name != "__pycache__"
    }


def write_tree(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write files under a folder, by their relative paths."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
