"""Names a bundle's files by their content, and writes them without overwriting the user's files."""

import os
import re
import uuid
from pathlib import Path

from .errors import BuildError
from .files import digest

CHECKSUM_LINE = re.compile(rb"(?P<body>.*)// pywebmcp (?P<digest>[0-9a-f]{16})\n", re.DOTALL)
HASH_PATTERN = "[0-9a-f]" * 16
"""Matches the name of a folder in runtime/, as a glob."""
TEXT_SUFFIXES = (".js", ".mjs", ".ts", ".mts", ".json", ".txt")

Asset = tuple[str, int]
"""A file's path in the bundle, and its size in bytes."""


class Bundle:
    """The files of one build, by their paths from its root."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self.own_packages: set[str] = set()
        """The names of the packages that are the user's own."""

    def add(self, name: str, content: bytes) -> str:
        """Add a file under the hash of its content, and return its path."""
        path = f"runtime/{digest(content)}/{name}"
        self.files[path] = content
        return path

    def add_asset(self, name: str, content: bytes) -> Asset:
        """Add a file whose size the page checks."""
        return self.add(name, content), len(content)

    def add_entry(self, name: str, content: bytes) -> None:
        """Add a script under a fixed name. A checksum on its last line lets a later build replace it."""
        self.files[name] = content + f"// pywebmcp {digest(content)}\n".encode()

    def replace_in_entries(self, old: bytes, new: bytes) -> None:
        for name, content in self.files.items():
            if "/" not in name and (entry := CHECKSUM_LINE.fullmatch(content)):
                self.add_entry(name, entry["body"].replace(old, new, 1))

    def find(self, name: str) -> str:
        """Return the path that a file was given."""
        return next(path for path in self.files if path.endswith(f"/{name}"))

    def write(self, folder: Path) -> None:
        """Write what has changed. Files of earlier builds stay: a page that is still open may need them."""
        changed = {name: new for name, new in self.files.items() if _must_write(folder / name, new)}
        # The entries go last, so that a folder which is being served is always complete.
        for name in sorted(changed, key=lambda name: "/" not in name):
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            unfinished = path.with_name(f".{uuid.uuid4().hex}")
            try:
                unfinished.write_bytes(changed[name])
                os.replace(unfinished, path)
            finally:
                unfinished.unlink(missing_ok=True)


def is_bundle_part(path: Path) -> bool:
    """Whether this is the runtime/ folder of a built bundle, or one of the entry scripts beside it."""
    has_the_name = re.fullmatch(r"runtime|webmcp\.(.*\.)?m?[jt]s", path.name)
    return bool(has_the_name) and any(path.parent.glob(f"runtime/{HASH_PATTERN}"))


def _must_write(path: Path, content: bytes) -> bool:
    if not os.path.lexists(path):
        return True
    if path.is_file():
        present = path.read_bytes()
        if present == content:
            return False
        # Git's core.autocrlf changes the line endings of a bundle that is checked in.
        present = _with_line_feeds(present)
        if present == _with_line_feeds(content):
            # Text works either way. A binary file, which Git converts only if told to, must be restored.
            return path.suffix not in TEXT_SUFFIXES
        checksummed = CHECKSUM_LINE.fullmatch(present)
        if checksummed and checksummed["digest"].decode() == digest(checksummed["body"]):
            return True
    raise BuildError(
        f"{path} is in the way: pywebmcp did not write it, or it has been changed since. "
        "Move it, or build into another folder."
    )


def _with_line_feeds(content: bytes) -> bytes:
    return re.sub(rb"\r+\n", b"\n", content)
