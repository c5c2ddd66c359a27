"""Keeps each step's output under the hash of its inputs, so that builds can share it at the same time."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

import platformdirs


def digest(*parts: bytes) -> str:
    """Return a short hash of the parts, fit for a path."""
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()[:16]


def cached(step: str, inputs: Iterable[bytes], make: Callable[[Path], object]) -> Path:
    """Return the folder that `make` fills for these inputs. It appears whole or not at all."""
    root = Path(os.environ.get("PYWEBMCP_CACHE") or platformdirs.user_cache_dir("pywebmcp")).absolute()
    folder = root / f"{step}-{digest(*inputs)}"
    if folder.is_dir():
        return folder
    root.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="unfinished-", dir=root) as scratch:
        staged = Path(scratch, step)
        staged.mkdir()
        make(staged)
        try:
            staged.rename(folder)
        except OSError:
            # Another build may have finished the same step first, with the same result.
            if not folder.is_dir():
                raise
    return folder


def read_tree(folder: Path) -> dict[str, bytes]:
    """Return every file under a folder by its relative path, but for Python's own caches."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and path.parent.name != "__pycache__"
    }
