"""The calls whose callbacks the loader is running: it gets `invoke`, and reports back by that id."""

import logging
from dataclasses import dataclass
from itertools import count
from typing import Any

from ..core.call import Call, Callback, Caller
from ..core.errors import AuthorError, InvalidArguments, LimitExceeded
from ..core.integers import InexactNumber, is_exact
from ..core.limits import decode, encode, encode_exact
from ..core.results import ListenerResponse, StandardResult, TextOnly
from ..protocol.answers import to_outcome
from ..protocol.messages import Answer, Log, Progress
from .environment import Send

log = logging.getLogger("pywebmcp.WebModelContext")


class TextCaller(Caller):
    """The page, calling the standard's `executeTool`, which returns a result as JavaScript writes it."""


@dataclass(frozen=True)
class _Invocation:
    name: str
    call: Call


class Invocations:
    def __init__(self, send: Send) -> None:
        self._send = send
        self._next_id = count(1).__next__
        self._running: dict[int, _Invocation] = {}

    def continue_after(self, last_call_id: int) -> None:
        self._next_id = count(last_call_id + 1).__next__

    def invoke(
        self,
        registration_id: int | None,
        name: str,
        callback: Callback,
        arguments: Any,
        call: Call,
        *,
        is_python: bool = False,
    ) -> None:
        try:
            # A Python callback reads the text itself, so JavaScript rounds nothing in it.
            text = (encode if is_python else encode_exact)(arguments, "The call")
        except InexactNumber as error:
            raise InvalidArguments(str(error)) from None
        call_id = self._next_id()
        self._running[call_id] = _Invocation(name, call)
        call.on_cancel(lambda: self._cancel(call_id))
        self._send(
            {
                "type": "invoke",
                "id": call_id,
                "registrationId": registration_id,
                "callback": callback,
                "name": name,
                "capabilities": call.caller.capabilities() if call.caller.is_client else None,
                "json": text,
                "traceId": call.caller.trace_id,
            }
        )

    def invoke_unregistered(self, name: str, arguments: Any, call: Call) -> None:
        """Let a `toolcall` listener answer for a tool that is not registered."""
        self.invoke(None, name, "execute", arguments, call)

    def caller(self, call_id: int) -> Caller:
        """Return who made a call. Once it has ended, that is a caller who ignores reports."""
        invocation = self._running.get(call_id)
        return invocation.call.caller if invocation else Caller()

    def receive_answer(self, answer: Answer) -> None:
        if invocation := self._running.pop(answer["id"], None):
            outcome, call = _outcome(answer, invocation), invocation.call
            is_checked = not isinstance(outcome, Exception) and not isinstance(call.caller, TextCaller)
            call.finish(ListenerResponse(outcome) if is_checked and "fromListener" in answer else outcome)

    def receive_report(self, message: Progress | Log) -> None:
        caller = self.caller(message["callId"])
        try:
            report = decode(message["json"], "The message")
            if message["type"] == "progress":
                caller.progress(report.get("progress"), report.get("total"), report.get("message"))
            else:
                caller.log(report.get("level"), report.get("data"), report.get("logger"))
        except (AuthorError, LimitExceeded) as error:
            log.warning("%s", error)

    def _cancel(self, call_id: int) -> None:
        if self._running.pop(call_id, None):
            self._send({"type": "cancel", "id": call_id})


def _outcome(answer: Answer, invocation: _Invocation) -> Any:
    subject = f'The result of "{invocation.name}"'
    if answer["type"] == "error" or "format" not in answer:
        return to_outcome(answer, subject)
    if answer["format"] == "form":
        return StandardResult.of(to_outcome(answer, subject))
    text = answer.get("json", "undefined")
    if isinstance(invocation.call.caller, TextCaller):
        return TextOnly(text)
    try:
        value = to_outcome(answer, subject) if "json" in answer else TextOnly(text)
    except ValueError:
        return TextOnly(text)
    # A BigInt is exact only as text.
    return value if is_exact(value) else TextOnly(text)
