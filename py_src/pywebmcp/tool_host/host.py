"""The tool host's end of its channel."""

import asyncio
import logging
from collections.abc import Awaitable
from typing import Any

from ..core.call import Call, Caller
from ..core.catalogue import catalogue
from ..core.errors import AuthorError
from ..core.tasks import finish_with
from ..protocol.answers import to_answer
from ..protocol.messages import ToToolHost
from ..protocol.provider import Provider, Send
from .scripts import Downloads, Scripts

log = logging.getLogger("pywebmcp")


class ToolHost:
    def __init__(self, send: Send, downloads: Downloads) -> None:
        self._send = send
        self._provider = Provider(send)
        self._scripts = Scripts(downloads)
        self._failures: dict[str, str] = {}
        """Why each file failed, by its URL."""
        self._has_checked = False
        self._lock = asyncio.Lock()

    def start(self) -> None:
        """Register what this interpreter has declared so far, and whatever it declares from now on."""
        for refusal in catalogue.connect(self._provider):
            log.error("%s", refusal)

    def receive(self, message: ToToolHost) -> None:
        match message["type"]:
            case "run_files":
                self._answer(message["id"], self._run_all(message["urls"]))
            case "check_files":
                self._answer(message["id"], self._check_files())
            case "run_source":
                self._answer(message["id"], self._run_source(message["source"]))
            case _:
                self._provider.receive(message)

    def _answer(self, request_id: int, work: Awaitable[None]) -> None:
        def done(outcome: Any) -> None:
            self._send(to_answer(request_id, outcome))

        finish_with(Call(Caller(), done), work)

    async def _run_all(self, urls: list[str]) -> None:
        await self._run_files(urls)
        self._raise_failures()

    async def _run_files(self, urls: list[str]) -> None:
        for url in urls:
            try:
                await self._scripts.run_file(url)
                self._failures.pop(url, None)
            except AuthorError as error:
                self._failures[url] = str(error)
                log.error("%s", error)
            except Exception as error:
                self._failures[url] = f"{url}: {error}"
                log.exception("%s", self._failures[url])

    async def _check_files(self) -> None:
        async with self._lock:
            if self._has_checked:
                await self._run_files(list(self._failures))
            self._has_checked = True
            self._raise_failures()

    def _raise_failures(self) -> None:
        if self._failures:
            raise AuthorError("\n".join(self._failures.values()))

    async def _run_source(self, source: str) -> None:
        async with self._lock:
            await self._scripts.run_source(source)
