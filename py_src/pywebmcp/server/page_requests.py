"""Answers what the page's own JavaScript asks for: calls, resources, prompts, and requests to the client."""

from collections.abc import Callable
from typing import Any, assert_never

from ..core.call import Call, Caller
from ..core.catalogue import Kind
from ..core.errors import CallerError, ExecutionError, InvalidArguments, LimitExceeded, NotFound
from ..core.limits import decode
from ..core.pipeline import Pipeline
from ..core.registry import Entry
from ..core.results import text_result
from ..protocol.answers import StandardError, to_answer
from ..protocol.messages import (
    CallTool,
    ClientRequest,
    ExecuteTool,
    ExecuteToolForTesting,
    GetPrompt,
    PageRequest,
)
from . import standard
from .environment import Send
from .replica import Replica

FindClient = Callable[[ClientRequest], Caller]
"""Returns the client that a request is for, or raises `ClientError`."""

_REJECT_WITH_UNKNOWN_ERROR = ("execute_tool", "execute_tool_for_testing")


class PageRequests:
    def __init__(self, send: Send, pipeline: Pipeline, replica: Replica, find_client: FindClient) -> None:
        self._send = send
        self._pipeline = pipeline
        self._replica = replica
        self._find_client = find_client
        self._calls: dict[int, Call] = {}

    def receive(self, request: PageRequest) -> None:
        request_id, request_type = request["id"], request["type"]

        def answer(outcome: Any) -> None:
            self._calls.pop(request_id, None)
            if isinstance(outcome, Exception) and request_type in _REJECT_WITH_UNKNOWN_ERROR:
                outcome = StandardError("UnknownError", str(outcome))
            self._send(to_answer(request_id, outcome))

        try:
            # Requests to the client do not count towards the limit on calls in flight. Otherwise the calls
            # that await them could deadlock.
            is_counted = request_type != "client_request"
            call = self._pipeline.begin(Caller(), answer) if is_counted else Call(Caller(), answer)
        except LimitExceeded as error:
            answer(error)
            return
        self._calls[request_id] = call
        call.start(lambda: self._start(request, call))

    def cancel(self, request_id: int) -> None:
        if call := self._calls.pop(request_id, None):
            call.cancel()

    def interrupt(self, reason: str) -> None:
        """Fail every request that is running, and stop its work."""
        for call in list(self._calls.values()):
            call.abort(ExecutionError(reason))

    def _start(self, request: PageRequest, call: Call) -> None:
        match request["type"]:
            case "call_tool":
                self._call_tool(request, decode(request["json"], "The call"), call)
            case "execute_tool_for_testing":
                self._call_tool(request, _testing_arguments(request), call.child(standard.as_text))
            case "execute_tool":
                arguments = decode(request["json"], "The call")
                standard.execute(self._pipeline, self._require("tool", request), arguments, call)
            case "get_prompt":
                entry, name = self._find("prompt", request), f"{request['name']}"
                self._pipeline.get_prompt(
                    entry, entry.key if entry else name, decode(request["json"], "The call") or {}, call
                )
            case "read_resource":
                self._pipeline.read_resource(request["uri"], call)
            case "client_request":
                self._send_to_client(request, call)
            case _:
                assert_never(request)

    def _find(self, kind: Kind, request: ExecuteTool | GetPrompt) -> Entry | None:
        if registration := request["registration"]:
            return self._replica.entry_for(registration)
        return self._pipeline.registry.get(kind, request["name"] or "")

    def _require(self, kind: Kind, request: ExecuteTool) -> Entry:
        if entry := self._find(kind, request):
            return entry
        raise NotFound(f"Unknown {kind}: {request['name']}")

    def _call_tool(self, request: CallTool | ExecuteToolForTesting, arguments: Any, call: Call) -> None:
        if (name := request["name"]) is None:
            raise CallerError("A call needs the name of a tool.")
        tool_call = call.child(_failure_as_result)
        arguments = {} if arguments is None else arguments

        def start(entry: Entry | None) -> None:
            tool_call.start(lambda: self._pipeline.call_tool(entry, name, arguments, tool_call))

        if registration := request["registration"]:
            start(self._replica.entry_for(registration))
        else:
            self._pipeline.find_tool(name, call, start)

    def _send_to_client(self, request: ClientRequest, call: Call) -> None:
        client, params = self._find_client(request), decode(request["json"], "The call")
        if cancel := client.send_request(request["method"], params, call.finish, request["key"]):
            call.on_cancel(cancel)


def _testing_arguments(request: ExecuteToolForTesting) -> Any:
    given = decode(request["json"], "The call")
    try:
        return decode(given, "The call") if isinstance(given, str) else given
    except ValueError as error:
        raise InvalidArguments(f'The arguments for "{request["name"]}" are not JSON: {error}') from None


def _failure_as_result(outcome: Any) -> Any:
    """A tool that fails, or is given the wrong arguments, still has a result."""
    if isinstance(outcome, Exception) and not isinstance(outcome, NotFound | LimitExceeded):
        return text_result(str(outcome), is_error=True)
    return outcome
