"""The tool host's end of its channel to one page."""

import asyncio
import logging
from binascii import a2b_base64
from collections.abc import Awaitable, Callable, Collection
from typing import Any

from ..core import current, exposed
from ..core.call import Call, Caller, Done
from ..core.catalogue import Declaration, catalogue
from ..core.current import ConsoleLevel, PageAction, Scope
from ..core.errors import AuthorError, ExecutionError, NotFound
from ..core.tasks import finish_with
from ..protocol.answers import to_answer
from ..protocol.messages import CallPython, FileFailure, FileFailureKind, FromToolHost, ToToolHost
from ..protocol.provider import Provider
from .files import NOT_BEGUN, UNFINISHED, ToolsFiles, is_in_file
from .scripts import Scripts

log = logging.getLogger("pywebmcp")


class PageConnection:
    def __init__(
        self,
        send: Callable[[FromToolHost], None],
        files: ToolsFiles,
        scripts: Scripts,
        on_disconnect: Callable[["PageConnection"], None],
        *,
        is_shared: bool,
    ) -> None:
        self.is_shared = is_shared
        self.provider = Provider(send, run_call=self._run_call, on_late_refusal=self._report_refusal)
        self._send = send
        self._files = files
        self._scripts = scripts
        self._on_disconnect = on_disconnect
        self._has_checked = False
        self._refusals: dict[Declaration, str] = {}
        self._page_calls: dict[int, Call] = {}
        """The open calls of `callPython` and `runPython`."""

    def start(self) -> None:
        """Register what this interpreter has declared so far."""
        for declaration in list(catalogue.declarations.values()):
            try:
                self.provider.register(declaration)
            except AuthorError as error:
                log.error("%s", error)
        if self._files.running_url or self._files.failures:
            self.send_files_status()

    def send_files_status(self) -> None:
        late_refusals: list[FileFailure] = [
            {"url": None, "kind": "refused", "summary": "A declaration was refused.", "detail": reason}
            for reason in self._standing_refusals()
        ]
        failures = [*self._files.failures, *late_refusals]
        self._send({"type": "files_status", "runningUrl": self._files.running_url, "failures": failures})

    def send_instructions(self) -> None:
        self._send({"type": "instructions", "texts": catalogue.instructions})

    def receive(self, message: ToToolHost) -> None:
        match message["type"]:
            case "run_files":
                for url, content in message.get("contents", {}).items():
                    self._scripts.contents[url] = a2b_base64(content)
                self._answer(message["id"], self._run_files(message["urls"]))
            case "retry_downloads":
                self._answer(message["id"], self._retry(NOT_BEGUN))
            case "retry_files":
                self._answer(message["id"], self._retry([*NOT_BEGUN, "error"]))
            case "file_overdue":
                current.run_in(Scope(self), lambda: self._files.stop_waiting(message["url"]))
            case "is_in_file":
                self._send(to_answer(message["id"], is_in_file()))
            case "check_files":
                self._answer(message["id"], self._check_files())
            case "run_source":
                self._call_source(message["id"], message["source"])
            case "call_python":
                self._call_exposed(message)
            case "disconnect":
                self._on_disconnect(self)
                while self._page_calls:
                    self._page_calls.popitem()[1].cancel()
                self.provider.close(ExecutionError("The page navigated away."))
            case _:
                self.provider.receive(message)

    def write_console(self, level: ConsoleLevel, text: str) -> None:
        self._send({"type": "console", "level": level, "text": text})

    def request(self, action: PageAction, json: str, done: Done) -> Callable[[], object]:
        return self.provider.requests.send(
            lambda number: self._send({"type": "use_page", "id": number, "action": action, "json": json}),
            done,
        )

    def navigate(self, url: str, after_request: int | None) -> None:
        self._send({"type": "navigate", "url": url, "afterRequest": after_request})

    def _run_call(self, request_id: int, call: Call, work: Callable[[], object]) -> None:
        current.run_in(Scope(self, call, request_id), work)

    def _call_exposed(self, message: CallPython) -> None:
        request_id = message["id"]

        def answer(outcome: Any) -> None:
            del self._page_calls[request_id]
            if isinstance(outcome, NotFound):
                # The function may be in a file that failed.
                outcome = NotFound("\n".join([str(outcome), *self._file_failures()]))
            self._send(to_answer(request_id, outcome))

        def run() -> None:
            exposed.run(message["name"], message["json"], call)

        call = self._page_calls[request_id] = Call(Caller(), answer)
        self._run_call(request_id, call, lambda: call.start(run))

    def _call_source(self, request_id: int, source: str) -> None:
        def answer(outcome: Any) -> None:
            del self._page_calls[request_id]
            self._send(to_answer(request_id, outcome))

        def run() -> None:
            call.on_cancel(finish_with(call, self._run_source(source)).cancel)

        call = self._page_calls[request_id] = Call(Caller(), answer)
        self._run_call(request_id, call, run)

    def _answer(self, request_id: int, work: Awaitable[None]) -> None:
        call = Call(Caller(), lambda outcome: self._send(to_answer(request_id, outcome)))
        current.run_in(Scope(self, None, request_id), lambda: finish_with(call, work))

    async def _run_files(self, urls: list[str]) -> None:
        await self._files.run_once(urls)
        self._replace_recorded_instructions()
        _raise_all(self._file_failures())

    async def _retry(self, kinds: Collection[FileFailureKind]) -> None:
        await self._files.try_again(kinds)
        self._replace_recorded_instructions()

    def _replace_recorded_instructions(self) -> None:
        """Once every file has run, their instructions replace the recorded ones, even if there are none."""
        if not any(failure["kind"] in UNFINISHED for failure in self._files.failures):
            self.send_instructions()

    def _file_failures(self) -> list[str]:
        return [failure["detail"] for failure in self._files.failures]

    def _standing_refusals(self) -> list[str]:
        declared = set(catalogue.declarations.values()) if self._refusals else set()
        return [reason for declaration, reason in self._refusals.items() if declaration in declared]

    async def _check_files(self) -> None:
        had_checked, self._has_checked = self._has_checked, True
        await self._files.try_again([*NOT_BEGUN, "error"] if had_checked else NOT_BEGUN)
        await self._wait_for_refusals()
        _raise_all([*self._file_failures(), *self._standing_refusals()])

    async def _run_source(self, source: str) -> None:
        earlier = set(self._refusals)
        await self._scripts.run_source(source)
        await self._wait_for_refusals()
        refusals = [self._refusals.pop(each) for each in list(self._refusals) if each not in earlier]
        if refusals:
            self.send_files_status()
        _raise_all(refusals)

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
        self.send_files_status()


def _raise_all(failures: list[str]) -> None:
    if failures:
        raise AuthorError("\n".join(failures))
