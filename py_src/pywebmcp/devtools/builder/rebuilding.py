"""Keeps the demo's bundle up to date with the tools files and own packages that it is made from."""

import threading
from pathlib import Path

from .assemble import assemble
from .errors import BuildError
from .finder import Finder
from .own_packages import source_files
from .toolchain import report_progress


class Rebuilder:
    def __init__(self, tools: list[Path], packages: list[Path], finder: Finder) -> None:
        self._tools = tools
        self._packages = packages
        self._finder = finder
        self._lock = threading.Lock()
        self._built_from = self._file_states()
        self.bundle = assemble(tools, packages, finder)

    def refresh(self) -> None:
        """Build again if a file has changed. If that fails, report it and keep the last bundle."""
        with self._lock:
            try:
                states = self._file_states()
                if states != self._built_from:
                    self._finder.forget_failures()
                    # The earlier files stay, for pages that are still open.
                    self.bundle.files |= assemble(self._tools, self._packages, self._finder).files
                    self._built_from = states
            except (BuildError, OSError) as error:
                report_progress(f"pywebmcp: {error}\nServing the last build. Fix that, and reload the page.")

    def _file_states(self) -> dict[Path, tuple[int, int]]:
        files = [*self._tools, *(file for path in self._packages for file in source_files(path))]
        stats = {file: file.stat() for file in files if file.exists()}
        return {file: (stat.st_mtime_ns, stat.st_size) for file, stat in stats.items()}
