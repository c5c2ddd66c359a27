"""Finds the tools files of the demo's folder, and prints their syntax errors whenever they are saved."""

import contextlib
import os
import re
import threading
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import quote, unquote, urljoin, urlsplit

from ..bridge.terminal import escape_controls
from ..builder.errors import BuildError
from ..builder.progress import report_progress
from ..builder.syntax import syntax_error
from .hidden_files import has_hidden_name

PAGE_SUFFIXES = (".html", ".htm")
SKIPPED_FOLDERS = ("node_modules", "site-packages")
POLL_SECONDS = 0.5


class ToolsWatcher:
    """Watches the files in `--tools`, those that the folder's pages name, and those that a page loads."""

    def __init__(self, folder: Path, tools: Iterable[Path]) -> None:
        self._folder = Path(os.path.abspath(folder))
        self._named = {Path(): [Path(os.path.abspath(path)) for path in tools]}
        """The tools files that the settings name, and then those of each page."""
        self._lock = threading.Lock()
        self._versions: dict[Path, tuple[int, int] | None] = {}
        self._broken: set[Path] = set()
        for path in [*tools, *_pages(self._folder)]:
            self._watch(path)

    def add_served(self, path: Path) -> None:
        """Watch a file that was requested, if it is a page or Python: a script may have made the tag."""
        if path.suffix.lower() in (*PAGE_SUFFIXES, ".py"):
            self._watch(path)

    def tools_files(self) -> list[Path]:
        """Return the files that the settings or a page name, in order, without those that do not compile."""
        self.check()
        paths = dict.fromkeys(path for listed in self._named.copy().values() for path in listed)
        return [path for path in paths if os.path.isfile(path) and path not in self._broken]

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        """Check every file at once, and then each one that changes."""
        stopped = threading.Event()

        def poll() -> None:
            while not stopped.wait(POLL_SECONDS):
                self.check()

        self.check()
        threading.Thread(target=poll, daemon=True).start()
        try:
            yield
        finally:
            stopped.set()

    def check(self) -> None:
        with self._lock:
            for page in self._changed(pages=True):
                self._named[page] = list(_tools_files(page, self._folder))
                for path in self._named[page]:
                    self._watch(path)
            for path in self._changed(pages=False):
                self._report(path)

    def _watch(self, path: Path) -> None:
        self._versions.setdefault(Path(os.path.abspath(path)), None)

    def _changed(self, *, pages: bool) -> Iterator[Path]:
        for path, checked in self._versions.copy().items():
            if (path.suffix.lower() in PAGE_SUFFIXES) == pages and os.path.isfile(path):
                # An editor may remove the file for a moment while it saves.
                with contextlib.suppress(OSError):
                    stat = path.stat()
                    self._versions[path] = (stat.st_mtime_ns, stat.st_size)
                if self._versions[path] != checked:
                    yield path

    def _report(self, path: Path) -> None:
        try:
            error = syntax_error(path)
        except (BuildError, OSError) as failure:
            error = f"{path} could not be checked: {failure}"
        if error:
            self._broken.add(path)
            report_progress(escape_controls(f"pywebmcp: {error}"))
        elif path in self._broken:
            self._broken.remove(path)
            report_progress(escape_controls(f"{path} compiles again."))


def _pages(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in SKIPPED_FOLDERS and not has_hidden_name(name)]
        yield from (Path(parent, name) for name in names if name.lower().endswith(PAGE_SUFFIXES))


def _tools_files(page: Path, folder: Path) -> Iterator[Path]:
    """Yield the files of the folder that a page names in `data-webmcp-python`."""
    tags = _Tags()
    # HTMLParser raises AssertionError for some malformed declarations.
    with contextlib.suppress(OSError, AssertionError):
        text = page.read_text("utf-8", errors="replace")
        if "data-webmcp-python" in text.lower():
            tags.feed(text)
    for address in tags.addresses:
        with contextlib.suppress(ValueError):
            base = urljoin("/" + quote(page.relative_to(folder).as_posix()), tags.base or "")
            url = urlsplit(urljoin(base, address))
            path = unquote(url.path)
            if not url.scheme and not url.netloc and not has_hidden_name(path):
                yield folder / path.lstrip("/")


class _Tags(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.base: str | None = None
        self.addresses: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        if tag == "base" and self.base is None:
            self.base = attributes.get("href")
        listed = re.split(r"[,\n]", attributes.get("data-webmcp-python") or "")
        self.addresses += filter(None, map(str.strip, listed))
