"""Keeps the package's copy of the runtime up to date with its sources.

It takes no lock. Processes that update at once write the same bytes, and each file appears whole.
"""

import contextlib
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path

from pywebmcp.devtools.builder.files import digest
from pywebmcp.devtools.builder.runtime import DATA, STATIC

from .sources import PACKAGE, all_sources

STAMP = DATA / "stamp"
"""A hash of the sources, and of what was made from them."""


def update() -> None:
    sources = all_sources()
    present = _present()
    if STAMP.is_file() and STAMP.read_bytes() == _stamp(sources, present):
        return
    # Importing this would double the time that the check above takes.
    from .contents import runtime_contents

    contents = runtime_contents()
    for path in present.keys() - contents.keys():
        path.unlink(missing_ok=True)
        with contextlib.suppress(OSError):
            if not any(path.parent == each.parent for each in contents):
                path.parent.rmdir()
    # The unfinished files stay out of the package, where a reader or a wheel would pick them up.
    with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=PACKAGE.parent) as scratch:
        for path, content in (contents | {STAMP: _stamp(sources, contents)}).items():
            if present.get(path) != content:
                path.parent.mkdir(parents=True, exist_ok=True)
                Path(scratch, "file").write_bytes(content)
                os.replace(Path(scratch, "file"), path)


def _present() -> dict[Path, bytes]:
    files = {}
    for parent, _, names in [*os.walk(STATIC), *os.walk(DATA)]:
        for path in {Path(parent, name) for name in names} - {STAMP}:
            # Another process may be removing it.
            with contextlib.suppress(FileNotFoundError):
                files[path] = path.read_bytes()
    return files


def _stamp(sources: Mapping[str, bytes], contents: Mapping[Path, bytes]) -> bytes:
    made = {path.relative_to(PACKAGE).as_posix(): content for path, content in contents.items()}
    files = sorted([*sources.items(), *made.items()])
    return digest(*(part for name, content in files for part in (name.encode(), content))).encode()
