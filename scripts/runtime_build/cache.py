"""Caches each build step's output under the hash of its inputs. Concurrent builds can share the cache."""

import contextlib
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from pywebmcp.devtools.builder.files import cache_folder, digest

ABANDONED_AFTER_SECONDS = 24 * 3600


def cached(step: str, inputs: Iterable[bytes], make: Callable[[Path], object]) -> Path:
    """Return the folder that `make` fills for these inputs. It is made again if it has lost a file."""
    entry = cache_folder() / step / digest(*inputs)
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
