"""The tool host's end of its channel to one page."""

import asyncio
import logging
from binascii import a2b_base64
from collections.abc import Callable
from functools import partial
from typing import Any

from ..core import current, exposed
from ..core.call import Call, Caller, Done
from ..core.catalogue import Declaration, catalogue
from ..core.current import ConsoleLevel, PageAction, Scope
from ..core.errors import AuthorError, ExecutionError, NotFound
from ..core.tasks import finish_with
from ..protocol.answers import to_answer
from ..protocol.messages import FileFailure, FromToolHost, RunFiles, ToToolHost
from ..protocol.provider import Provider
from . import files
from .file_states import NOT_BEGUN
from .scripts import Scripts

log = logging.getLogger("pywebmcp")


class PageConnection:
    def __init__(
        self,
        send: Callable[[FromToolHost], None],
        tools_files: files.ToolsFiles,
        scripts: Scripts,
        on_disconnect: Callable[["PageConnection"], None],
        *,
        is_shared: bool,
    ) -> None:
        self.is_shared = is_shared
        self.provider = Provider(send, run_call=self._run_call, on_late_refusal=self._report_refusal)
        self._send = send
        self._files = tools_files
        self._scripts = scripts
        self._on_disconnect = on_disconnect
        self._logged_failures: list[FileFailure] = []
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
        if self._files.states.running_url or self._files.states.failures:
            self.send_files_status()

    def send_files_status(self) -> None:
        """Tell the loader, and log the failures that are new to this page."""
        states = self._files.states
        for failure in states.failures:
            # A refused declaration is logged as it is made.
            if failure not in self._logged_failures and failure["kind"] != "refused":
                self._log_error(failure["detail"])
        self._logged_failures = states.failures
        late_refusals: list[FileFailure] = [
            {"url": None, "kind": "refused", "summary": "A declaration was refused.", "detail": reason}
            for reason in self._standing_refusals()
        ]
        self._send(
            {
                "type": "files_status",
                "runningUrl": states.running_url,
                "timeLimit": files.TIME_LIMIT_SECONDS,
                "failures": [*states.failures, *late_refusals],
            }
        )

    def send_instructions(self) -> None:
        self._send({"type": "instructions", "texts": catalogue.instructions})

    def receive(self, message: ToToolHost) -> None:
        match message["type"]:
            case "run_files":
                call = Call(Caller(), lambda outcome: self._send(to_answer(message["id"], outcome)))
                scope = Scope(self, None, message["id"])
                current.run_in(scope, lambda: finish_with(call, self._run_files(message)))
            case "is_in_file":
                self._send(to_answer(message["id"], self._files.is_in_file()))
            case "run_source":
                work = self._run_source(message["source"])
                self._begin_page_call(
                    message["id"], lambda call: call.on_cancel(finish_with(call, work).cancel)
                )
            case "call_python":
                self._begin_page_call(message["id"], partial(exposed.run, message["name"], message["json"]))
            case "disconnect":
                self._on_disconnect(self)
                while self._page_calls:
                    self._page_calls.popitem()[1].cancel()
                self.provider.close(ExecutionError("The page navigated away."))
            case _:
                self.provider.receive(message)

    def write_console(self, level: ConsoleLevel, text: str) -> None:
        scope = current.scope()
        call_id = scope.request_id if scope else None
        self._send({"type": "console", "callId": call_id, "level": level, "text": text})

    def request(self, action: PageAction, json: str, done: Done) -> Callable[[], object]:
        return self.provider.requests.send(
            lambda number: self._send({"type": "use_page", "id": number, "action": action, "json": json}),
            done,
        )

    def navigate(self, url: str, after_request: int | None) -> None:
        self._send({"type": "navigate", "url": url, "afterRequest": after_request})

    def _run_call(self, request_id: int, call: Call, work: Callable[[], object]) -> None:
        current.run_in(Scope(self, call, request_id), work)

    def _begin_page_call(self, request_id: int, work: Callable[[Call], object]) -> None:
        def answer(outcome: Any) -> None:
            del self._page_calls[request_id]
            if isinstance(outcome, NotFound):
                # The function may be in a file that failed.
                outcome = NotFound("\n".join([str(outcome), *self._file_failures()]))
            self._send(to_answer(request_id, outcome))

        call = self._page_calls[request_id] = Call(Caller(), answer)
        self._run_call(request_id, call, lambda: call.start(lambda: work(call)))

    async def _run_files(self, message: RunFiles) -> None:
        for url, content in message.get("contents", {}).items():
            self._scripts.contents[url] = a2b_base64(content)
        await self._files.run(message["urls"], [*NOT_BEGUN, "error"] if message["retryErrors"] else NOT_BEGUN)
        # Once every file has run, their instructions replace the recorded ones, even if there are none.
        if not self._files.states.unfinished():
            self.send_instructions()
        await self._wait_for_refusals()
        _raise_all([*self._file_failures(), *self._standing_refusals()])

    def _file_failures(self) -> list[str]:
        return [failure["detail"] for failure in self._files.states.failures]

    def _standing_refusals(self) -> list[str]:
        declared = set(catalogue.declarations.values()) if self._refusals else set()
        return [reason for declaration, reason in self._refusals.items() if declaration in declared]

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
        self._log_error(self._refusals[declaration])
        self.send_files_status()

    def _log_error(self, text: str) -> None:
        current.run_in(Scope(self), lambda: log.error("%s", text))


def _raise_all(failures: list[str]) -> None:
    if failures:
        raise AuthorError("\n".join(failures))
