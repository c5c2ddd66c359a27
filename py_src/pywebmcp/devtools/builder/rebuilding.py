"""Keeps the demo's bundle up to date with the tools files and own packages that it is made from."""

import threading
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from pywebmcp.authoring import sources
from pywebmcp.core.errors import AuthorError

from .assemble import assemble
from .errors import BuildError
from .finder import Finder
from .output import Bundle
from .own_packages import source_files
from .progress import report_progress
from .recording.messages import FileRecord
from .recording.records import record
from .wheels import Wheel


class Rebuilder:
    """Reports a build that fails, and keeps the last bundle, or else one without tools and packages."""

    def __init__(self, find_tools: Callable[[], list[Path]], packages: list[Path], finder: Finder) -> None:
        self._find_tools = find_tools
        self._packages = packages
        self._finder = finder
        self._lock = threading.Lock()
        self._bundled: object = None
        self._recorded: object = None
        self.bundle = Bundle()
        self._build()
        self.bundle.files = self.bundle.files or assemble().files

    def refresh(self) -> None:
        """Build again if a file has changed. Wait only for packages: a page ignores an outdated record."""
        try:
            tools = self._find_tools()
            if self._package_inputs(tools) != self._bundled:
                self._build()
            elif _file_states(tools) != self._recorded:
                threading.Thread(target=self._build, daemon=True).start()
        except (AuthorError, BuildError, OSError) as error:
            _report(error)

    def _build(self) -> None:
        with self._lock:
            try:
                tools = self._find_tools()
                inputs = self._package_inputs(tools), _file_states(tools)
                if inputs != (self._bundled, self._recorded):
                    self._finder.forget_failures()
                    built = assemble(tools, self._packages, self._finder, _record_or_report)
                    # The earlier files stay, for pages that are still open.
                    self.bundle.files |= built.files
                    self._bundled, self._recorded = inputs
            except (AuthorError, BuildError, OSError) as error:
                _report(error)

    def _package_inputs(self, tools: list[Path]) -> object:
        texts = {str(path): sources.decode(path.read_bytes(), str(path)) for path in tools}
        required = {each for name, text in texts.items() for each in sources.requirements(text, name)}
        return required, _file_states(file for path in self._packages for file in source_files(path))


def _record_or_report(tools: list[Path], wheels: Mapping[str, list[Wheel]]) -> list[FileRecord]:
    """A file that raises still gets its packages, so that the page shows the same error."""
    try:
        return record(tools, wheels, report_progress)
    except BuildError as error:
        _report(error)
        return []


def _report(error: Exception) -> None:
    report_progress(f"pywebmcp: {error}\nThe demo keeps running. Fix that, and reload the page.")


def _file_states(files: Iterable[Path]) -> list[tuple[Path, int, int]]:
    stats = {file: file.stat() for file in files if file.exists()}
    return [(file, stat.st_mtime_ns, stat.st_size) for file, stat in stats.items()]
