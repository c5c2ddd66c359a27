"""Records the tools files that a tag names: once for each content, in a thread, and into a cache on disk."""

import asyncio
import contextlib
import json
import logging
import re
import threading
import time
import uuid
from importlib.metadata import version
from pathlib import Path

from ..authoring import sources
from ..core.errors import AuthorError
from ..devtools.builder.errors import BuildError
from ..devtools.builder.files import cache_folder, digest
from ..devtools.builder.runtime import pinned_packages
from ..tool_host.packages import package_name
from .static_files import runtime_paths

WAIT_SECONDS = 5
"""After this, pages go out without the records until they are ready."""
_BACKEND_IMPORT = re.compile(
    rb"(?m)^\s*(?:(?:from|import)\s+pywebmcp\.|from\s+pywebmcp\s+import\s.*\b)(?:django|flask|fastapi)\b"
)
_log = logging.getLogger("pywebmcp")


def is_backend_module(content: bytes) -> bool:
    return bool(_BACKEND_IMPORT.search(content))


class _Recording(threading.Thread):
    def __init__(self, contents: dict[Path, bytes], has_index: bool) -> None:
        super().__init__(name="pywebmcp recording", daemon=True)
        self.contents, self.has_index = contents, has_index
        self.deadline = time.monotonic() + WAIT_SECONDS
        self.records: str | None = None
        # The runtime's paths are hashes of its content, so they stand for this version of pywebmcp.
        versions = " ".join([*runtime_paths(), version("pydantic"), *(path.name for path in contents)])
        self.cache = cache_folder() / "records" / digest(versions.encode(), *contents.values())
        try:
            self.records = self.cache.read_text("utf-8")
        except OSError:
            self.start()

    def run(self) -> None:
        from ..devtools.builder.recording.records import record

        try:
            paths = [path for path in self.contents if not self._needs_packages(path)]
            records = record(paths, {}, _report)
            self.records = json.dumps(records, separators=(",", ":")) if records else None
            # A warning is given again after a restart, and its cause may have gone by then.
            if self.records and len(records) == len(self.contents):
                self._save(self.records)
        except (AuthorError, BuildError, OSError) as error:
            _log.error("Could not record the tag's python= files. %s", error)

    def _needs_packages(self, path: Path) -> bool:
        listed = sources.requirements(sources.decode(self.contents[path], str(path)), str(path))
        in_runtime = {wheel.name for wheel in pinned_packages()}
        missing = ", ".join(text for text in listed if package_name(text) not in in_runtime)
        if missing and not self.has_index:
            _log.error(
                "%s needs %s, which the tag helper does not serve. Give the tag "
                'index="https://pypi.org/simple", from which each visitor then installs them, or bundle '
                "them with `pywebmcp build --tools` and use the script tag that it prints.",
                path,
                missing,
            )
        return bool(missing)

    def _save(self, records: str) -> None:
        """Share the records with the site's other processes, unless its file system is read-only."""
        with contextlib.suppress(OSError):
            self.cache.parent.mkdir(parents=True, exist_ok=True)
            unfinished = self.cache.with_name(uuid.uuid4().hex)
            unfinished.write_text(records, "utf-8")
            unfinished.replace(self.cache)


def _report(text: str) -> None:
    _log.log(logging.WARNING if text.startswith("Warning") else logging.INFO, "%s", text)


_recordings: dict[tuple[Path, ...], _Recording] = {}
_lock = threading.Lock()


def records_for(contents: dict[Path, bytes], has_index: bool) -> str | None:
    """Return the files' records as JSON, if there are any yet. Without them, a page runs the files."""
    with _lock:
        recording = _recordings.get(tuple(contents))
        if not recording or recording.contents != contents:
            recording = _recordings[tuple(contents)] = _Recording(contents, has_index)
    if recording.is_alive() and not _is_on_event_loop():
        recording.join(recording.deadline - time.monotonic())
    return recording.records


def _is_on_event_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
