"""Downloads and runs the tag's tools files, one at a time and once for all pages."""

import asyncio
import logging
from collections.abc import Callable, Collection, Iterable
from contextvars import ContextVar

from ..core.errors import DeclarationsRefused
from ..core.tasks import spawn
from ..protocol.messages import FileFailure, FileFailureKind
from . import failures
from .file_states import FileStates, State
from .scripts import DownloadFailed, Scripts

log = logging.getLogger("pywebmcp")

TIME_LIMIT_SECONDS = 20
"""How long a file's top level may run before the page is served without it."""

_current_url: ContextVar[str] = ContextVar("tools_file", default="")


class ToolsFiles:
    def __init__(self, scripts: Scripts, on_change: Callable[[], None]) -> None:
        self.states = FileStates()
        self._scripts = scripts
        self._on_change = on_change
        self._lock = asyncio.Lock()

    def is_in_file(self) -> bool:
        """Whether the caller is the running file, or a task that it started."""
        return _current_url.get() == self.states.running_url

    async def run(self, urls: Iterable[str], retry: Collection[FileFailureKind]) -> None:
        """Run the files that are new or failed in one of these ways, until each has ended or is overdue."""
        async with self._lock:
            self.states.queue(urls, retry)
            while url := self.states.take_next():
                if (source := await self._download(url)) is not None:
                    is_released = asyncio.Event()
                    spawn(self._run_file(url, source, is_released))
                    await is_released.wait()

    async def _download(self, url: str) -> str | None:
        """Return the source, if the file can run now."""
        try:
            source = await self._scripts.download_file(url)
            if not (imported := self._scripts.first_imported(source, self.states.unfinished(before=url))):
                return source
            # It would fail at the import, after its earlier lines have had their effects.
            failure = failures.waiting(url, imported)
        except DownloadFailed as error:
            failure = failures.download_failed(url, str(error))
        except Exception as error:
            log.debug("Could not read %s", url, exc_info=True)
            failure = failures.raised(url, error)
        self._move(url, "failed", failure)
        return None

    async def _run_file(self, url: str, source: str, is_released: asyncio.Event) -> None:
        """Set `is_released` when the next file may begin."""

        def on_overdue() -> None:
            self._move(url, "overdue", failures.overdue(url, TIME_LIMIT_SECONDS))
            is_released.set()

        timer = asyncio.get_running_loop().call_later(TIME_LIMIT_SECONDS, on_overdue)
        self._move(url, "running")
        _current_url.set(url)
        try:
            await self._scripts.run_file(source, url)
        except DeclarationsRefused as error:
            self._move(url, "done", failures.refused(url, str(error)))
        except Exception as error:
            self._move(url, "failed", failures.raised(url, error))
        else:
            self._move(url, "done")
        timer.cancel()
        if is_released.is_set():
            await self.run([], retry=["waiting"])
        is_released.set()

    def _move(self, url: str, state: State, failure: FileFailure | None = None) -> None:
        self.states.move(url, state, failure)
        self._on_change()
