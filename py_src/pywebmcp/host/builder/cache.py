"""Caches each build step's output under the hash of its inputs. Concurrent builds can share the cache."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import platformdirs


def digest(*parts: bytes) -> str:
    """Return a short hash of the parts, for use in a path."""
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()[:16]


def cached(step: str, inputs: Iterable[bytes], make: Callable[[Path], object]) -> Path:
    """Return the folder that `make` fills for these inputs. The folder is created atomically."""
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
