"""Removes earlier copies of the user's own packages from a folder: they may hold a secret since deleted."""

import contextlib
import gzip
import json
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pywebmcp.tool_host.packages import package_name

from .output import HASH_PATTERN, Bundle
from .progress import report_progress


def remove_earlier_packages(bundle: Bundle, folder: Path) -> None:
    """Remove each wheel that this build lacks, if it is the user's own to this build or to an earlier one."""
    earlier = set(_own_wheels(folder))
    for file in sorted(folder.glob(f"runtime/{HASH_PATTERN}/*.whl")):
        path = file.relative_to(folder).as_posix()
        if path not in bundle.files and (path in earlier or _wheel_name(path) in bundle.own_packages):
            file.unlink()
            with contextlib.suppress(OSError):
                file.parent.rmdir()
            report_progress(f"Removed {file}, an earlier copy of your package. Delete it from your host too.")


def _own_wheels(folder: Path) -> Iterator[str]:
    """Yield the paths of the wheels that came from `--package` or a `file:` URL, by each build's indexes."""
    for file in folder.glob(f"runtime/{HASH_PATTERN}/packages.json"):
        # A damaged index must not stop the build that replaces it.
        with contextlib.suppress(ValueError):
            yield from json.loads(file.read_bytes())["own"].values()
    # Folders from before packages.json have their indexes in archives.
    for index in _indexes(folder, "authoring.bin", "/browser/own_packages.json"):
        yield from index["wheels"].values()
    for index in _indexes(folder, "installer.bin", "/browser/wheels.json"):
        for requirement, paths in index.items():
            if re.search(r"@\s*file:", requirement):
                yield from (path for path in paths if _wheel_name(path) == package_name(requirement))


def _indexes(folder: Path, archive_name: str, suffix: str) -> Iterator[dict[str, Any]]:
    for file in folder.glob(f"runtime/{HASH_PATTERN}/{archive_name}"):
        with (
            contextlib.suppress(gzip.BadGzipFile, EOFError, zlib.error, ValueError),
            gzip.open(file) as archive,
        ):
            # An index has an archive to itself.
            name, size = json.loads(archive.readline())[0]
            if name.endswith(suffix):
                yield json.loads(archive.read(size))


def _wheel_name(path: str) -> str:
    return package_name(Path(path).name.partition("-")[0])
