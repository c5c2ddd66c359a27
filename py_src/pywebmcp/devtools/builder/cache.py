"""Caches each build step's output under the hash of its inputs. Concurrent builds can share the cache."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import platformdirs

from .checksums import checksum, file_hashes
from .staging import clear_abandoned, staging_folder

CHECKSUMS = "checksums"
"""This folder has an empty file for each good result, named by the entry and the checksum of its files.

They are outside the entries, since version 0.1.0 shares the cache and takes all of an entry as its content.
"""


def digest(*parts: bytes) -> str:
    """Return a short hash of the parts, for use in a path."""
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()[:16]


def cache_root() -> Path:
    return Path(os.environ.get("PYWEBMCP_CACHE") or platformdirs.user_cache_dir("pywebmcp")).absolute()


def cached(
    step: str,
    inputs: Iterable[bytes],
    make: Callable[[Path], object],
    is_intact: Callable[[Path], bool] | None = None,
) -> Path:
    """Return the folder that `make` fills for these inputs. It is made again if a file in it has changed.

    Version 0.1.0 wrote no checksums. `is_intact` checks such an entry in another way, to save a download.
    """
    root = cache_root()
    folder = root / f"{step}-{digest(*inputs)}"
    clear_abandoned(root)
    if folder.is_dir() and (_checksum_file(folder, folder).exists() or (is_intact and is_intact(folder))):
        return folder
    with staging_folder(root) as staged:
        make(staged)
        # The checksum goes first, so that no other build sees the entry without it.
        checksum_file = _checksum_file(folder, staged)
        checksum_file.parent.mkdir(exist_ok=True)
        checksum_file.touch()
        try:
            staged.rename(folder)
        except OSError:
            # The entry is damaged or has no checksum, or another build has finished the same step first.
            if not folder.is_dir():
                raise
            if not _checksum_file(folder, folder).exists():
                _repair(folder, staged)
    return folder


def _checksum_file(entry: Path, content: Path) -> Path:
    return entry.parent / CHECKSUMS / f"{entry.name}-{checksum(file_hashes(content))[:32]}"


def _repair(entry: Path, staged: Path) -> None:
    """Replace only the files that differ, each atomically, because other builds may be reading the entry."""
    present, wanted = file_hashes(entry), file_hashes(staged)
    for name in present.keys() - wanted.keys():
        (entry / name).unlink(missing_ok=True)
    for name in wanted:
        if present.get(name) != wanted[name]:
            target = entry / name
            target.parent.mkdir(parents=True, exist_ok=True)
            if target.is_dir():
                shutil.rmtree(target)
            os.replace(staged / name, target)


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
