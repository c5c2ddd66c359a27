"""Caches each build step's output under the hash of its inputs. Concurrent builds can share the cache."""

import contextlib
import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import platformdirs

ABANDONED_AFTER_SECONDS = 24 * 3600


def digest(*parts: bytes) -> str:
    """Return a short hash of the parts, for use in a path."""
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()[:16]


def cached(step: str, inputs: Iterable[bytes], make: Callable[[Path], object]) -> Path:
    """Return the folder that `make` fills for these inputs. It is made again if it has lost a file."""
    root = Path(os.environ.get("PYWEBMCP_CACHE") or platformdirs.user_cache_dir("pywebmcp")).absolute()
    entry = root / step / digest(*inputs)
    if not entry.exists():
        _make_entry(entry, make)
    elif not _is_complete(entry):
        shutil.rmtree(entry, ignore_errors=True)
        _make_entry(entry, make)
    return entry / "output"


def _make_entry(entry: Path, make: Callable[[Path], object]) -> None:
    """Fill another folder and rename it, so that no build sees an unfinished entry."""
    entry.parent.mkdir(parents=True, exist_ok=True)
    _remove_abandoned(entry.parent)
    with tempfile.TemporaryDirectory(prefix="unfinished-", dir=entry.parent) as scratch:
        new = Path(scratch, "entry")
        (new / "output").mkdir(parents=True)
        make(new / "output")
        (new / _listing_name(new)).touch()
        try:
            new.rename(entry)
        except OSError:
            # Another build may have finished the same step first.
            if not _is_complete(entry):
                raise


def _is_complete(entry: Path) -> bool:
    return (entry / _listing_name(entry)).exists()


def _listing_name(entry: Path) -> str:
    """Return a hash of the output's names and sizes. A disk cleaner or a power cut changes those."""
    files = sorted(path for path in (entry / "output").rglob("*") if path.is_file())
    return digest(str([(path.relative_to(entry).as_posix(), path.stat().st_size) for path in files]).encode())


def _remove_abandoned(parent: Path) -> None:
    """Delete what killed builds have left."""
    for folder in parent.glob("unfinished-*"):
        with contextlib.suppress(OSError):
            if time.time() - folder.stat().st_mtime > ABANDONED_AFTER_SECONDS:
                shutil.rmtree(folder)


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
