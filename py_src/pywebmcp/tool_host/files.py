"""Runs the tag's tools files once for all pages, and remembers those that are not served."""

import asyncio
import logging
from collections.abc import Callable, Collection
from contextvars import ContextVar
from dataclasses import dataclass

from ..core.errors import AuthorError, DeclarationsRefused
from ..core.tasks import spawn
from ..protocol.messages import FileFailure, FileFailureKind
from . import failures
from .scripts import DownloadFailed, Scripts

log = logging.getLogger("pywebmcp")

NOT_BEGUN: tuple[FileFailureKind, ...] = ("download", "waiting")
UNFINISHED: tuple[FileFailureKind, ...] = (*NOT_BEGUN, "overdue")


@dataclass
class _Run:
    url: str
    is_released: asyncio.Event
    """Set when the next file may begin: this one has ended, or is overdue."""
    has_ended: bool = False


_current_run: ContextVar[_Run | None] = ContextVar("tools_file", default=None)


def is_in_file() -> bool:
    """Whether the caller is a tools file that has not ended, or a task that such a file started."""
    run = _current_run.get()
    return run is not None and not run.has_ended


class ToolsFiles:
    def __init__(self, scripts: Scripts, on_change: Callable[[], None]) -> None:
        self._scripts = scripts
        self._on_change = on_change
        self._urls: list[str] | None = None
        self._lock = asyncio.Lock()
        self._failures: dict[str, FileFailure] = {}
        self._awaited: _Run | None = None

    @property
    def failures(self) -> list[FileFailure]:
        return [self._failures[url] for url in dict.fromkeys(self._urls or ()) if url in self._failures]

    @property
    def running_url(self) -> str | None:
        """The file whose code has begun, and that the later ones wait for."""
        return self._awaited.url if self._awaited else None

    async def run_once(self, urls: list[str]) -> None:
        async with self._lock:
            if self._urls is None:
                self._urls = urls
                for url in urls:
                    await self._load(url)
                return
            # Another page of a shared worker ran them, and this page's console should know too.
            for failure in self.failures:
                log.error("%s", failure["detail"])
        await self.try_again(NOT_BEGUN)

    async def try_again(self, kinds: Collection[FileFailureKind]) -> None:
        async with self._lock:
            for url in dict.fromkeys(self._urls or ()):
                if self._has_failed(url, kinds):
                    await self._load(url)

    def stop_waiting(self, url: str) -> None:
        """Let the file run on, and go on to the next. The loader keeps the time, as Python may be busy."""
        if (run := self._awaited) and run.url == url:
            self._report(url, failures.overdue(url))
            self._release(run)

    async def _load(self, url: str) -> None:
        try:
            source = await self._scripts.download_file(url)
            imported = self._scripts.first_imported(source, self._unfinished_before(url))
        except DownloadFailed as error:
            self._report(url, failures.download_failed(url, str(error)))
        except Exception as error:
            self._report_error(url, error)
        else:
            if imported:
                # It would fail at the import, after its earlier lines have had their effects.
                self._report(url, failures.waiting(url, imported))
            else:
                run = self._awaited = _Run(url, asyncio.Event())
                spawn(self._run(run, source))
                await run.is_released.wait()
                return
        self._on_change()

    def _unfinished_before(self, url: str) -> list[str]:
        urls = self._urls or []
        return [each for each in urls[: urls.index(url)] if self._has_failed(each, UNFINISHED)]

    def _has_failed(self, url: str, kinds: Collection[FileFailureKind]) -> bool:
        return url in self._failures and self._failures[url]["kind"] in kinds

    async def _run(self, run: _Run, source: str) -> None:
        self._on_change()
        _current_run.set(run)
        try:
            await self._scripts.run_file(source, run.url)
            self._failures.pop(run.url, None)
        except DeclarationsRefused as error:
            self._failures[run.url] = failures.refused(run.url, str(error))
        except Exception as error:
            self._report_error(run.url, error)
        run.has_ended = True
        was_overdue = run.is_released.is_set()
        self._release(run)
        if was_overdue:
            await self.try_again(["waiting"])

    def _release(self, run: _Run) -> None:
        if self._awaited is run:
            self._awaited = None
        run.is_released.set()
        self._on_change()

    def _report(self, url: str, failure: FileFailure) -> None:
        """Log it, unless it is the same as the last time."""
        if self._failures.get(url) != failure:
            self._failures[url] = failure
            log.error("%s", failure["detail"])

    def _report_error(self, url: str, error: Exception) -> None:
        is_expected = isinstance(error, AuthorError)
        message = str(error) if is_expected else f"{url}: {error}"
        self._failures[url] = failures.raised(url, error, message)
        log.error("%s", message, exc_info=None if is_expected else error)
