"""Gives a build step a folder in the cache to work in, and clears those that killed builds leave."""

import contextlib
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

PREFIX = "unfinished-"
LOCK_FILE = "lock"
ABANDONED_AFTER_SECONDS = 3600
"""For a folder without a lock: version 0.1.0 takes none, and some file systems have none."""

if sys.platform == "win32":
    import msvcrt

    def _lock(file: BinaryIO) -> None:
        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _lock(file: BinaryIO) -> None:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextlib.contextmanager
def staging_folder(root: Path) -> Iterator[Path]:
    """Yield an empty folder that other builds leave alone for as long as this process lives."""
    root.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(prefix=PREFIX, dir=root, ignore_cleanup_errors=True) as scratch,
        Path(scratch, LOCK_FILE).open("wb", buffering=0) as lock,
    ):
        with contextlib.suppress(OSError):
            _lock(lock)
            # Other builds try the lock only once the file has content, so none can take it first.
            lock.write(b"locked")
        staged = Path(scratch, "output")
        staged.mkdir()
        yield staged


def clear_abandoned(root: Path) -> None:
    """Delete the staging folders of builds that have ended."""
    for folder in root.glob(f"{PREFIX}*"):
        # An error means that its build holds the lock or has just finished, or that the cache is read-only.
        with contextlib.suppress(OSError):
            if _is_abandoned(folder):
                shutil.rmtree(folder)


def _is_abandoned(folder: Path) -> bool:
    lock = folder / LOCK_FILE
    if lock.is_file() and lock.stat().st_size:
        with lock.open("r+b") as file:
            _lock(file)
        return True
    last_change = max(path.lstat().st_mtime for path in [folder, *folder.rglob("*")])
    return time.time() - last_change > ABANDONED_AFTER_SECONDS
