"""The tool host's end of its channel to one page."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from ..core import current
from ..core.call import Call, Caller
from ..core.catalogue import Declaration, catalogue
from ..core.current import ConsoleLevel, Scope
from ..core.errors import AuthorError, ExecutionError
from ..core.tasks import finish_with
from ..protocol.answers import to_answer
from ..protocol.messages import FromToolHost, ToToolHost
from ..protocol.provider import Provider
from .files import ToolsFiles

log = logging.getLogger("pywebmcp")


class PageConnection:
    def __init__(
        self,
        send: Callable[[FromToolHost], None],
        files: ToolsFiles,
        on_disconnect: Callable[["PageConnection"], None],
        *,
        is_shared: bool,
    ) -> None:
        self.is_shared = is_shared
        self.provider = Provider(send, run_call=self._run_call, on_late_refusal=self._report_refusal)
        self._send = send
        self._files = files
        self._on_disconnect = on_disconnect
        self._has_checked = False
        self._refusals: dict[Declaration, str] = {}

    def start(self) -> None:
        """Register what this interpreter has declared so far."""
        for declaration in list(catalogue.declarations.values()):
            try:
                self.provider.register(declaration)
            except AuthorError as error:
                log.error("%s", error)

    def receive(self, message: ToToolHost) -> None:
        match message["type"]:
            case "run_files":
                self._answer(message["id"], self._run_files(message["urls"]))
            case "check_files":
                self._answer(message["id"], self._check_files())
            case "run_source":
                self._answer(message["id"], self._run_source(message["source"]), is_call=True)
            case "disconnect":
                self._on_disconnect(self)
                self.provider.close(ExecutionError("The page navigated away."))
            case _:
                self.provider.receive(message)

    def write_console(self, level: ConsoleLevel, text: str) -> None:
        self._send({"type": "console", "level": level, "text": text})

    def _run_call(self, call: Call, work: Callable[[], object]) -> None:
        current.run_in(Scope(self, call), work)

    def _answer(self, request_id: int, work: Awaitable[None], *, is_call: bool = False) -> None:
        call = Call(Caller(), lambda outcome: self._send(to_answer(request_id, outcome)))
        current.run_in(Scope(self, call if is_call else None), lambda: finish_with(call, work))

    async def _run_files(self, urls: list[str]) -> None:
        await self._files.run_once(urls)
        _raise_all(list(self._files.failures.values()))

    async def _check_files(self) -> None:
        had_checked, self._has_checked = self._has_checked, True
        if had_checked:
            await self._files.run_failed_again()
        await self._wait_for_refusals()
        declared = set(catalogue.declarations.values())
        refusals = [reason for declaration, reason in self._refusals.items() if declaration in declared]
        _raise_all([*self._files.failures.values(), *refusals])

    async def _run_source(self, source: str) -> None:
        earlier = set(self._refusals)
        await self._files.run_source(source)
        await self._wait_for_refusals()
        _raise_all([self._refusals.pop(each) for each in list(self._refusals) if each not in earlier])

    async def _wait_for_refusals(self) -> None:
        """In a worker they arrive later, but before the answer to any request that is sent now."""
        answered: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
        self.provider.requests.send(
            lambda number: self._send({"type": "ping", "id": number}), answered.set_result
        )
        await answered

    def _report_refusal(self, declaration: Declaration, reason: str) -> None:
        self._refusals[declaration] = f"{declaration.place}: {reason}" if declaration.place else reason
        current.run_in(Scope(self), lambda: log.error("%s", self._refusals[declaration]))


def _raise_all(failures: list[str]) -> None:
    if failures:
        raise AuthorError("\n".join(failures))
