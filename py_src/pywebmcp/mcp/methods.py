"""The handler of each MCP method. A handler returns its result, or returns None and responds later."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..core.call import Call, Json
from ..core.catalogue import Kind
from ..core.errors import AuthorError, NotFound, ProtocolError
from ..core.pipeline import Pipeline
from ..core.registry import Entry
from . import input_required, listing, revisions
from .connection import Connection
from .input_required import Later, SuspendedCalls
from .jsonrpc import INVALID_PARAMS
from .legacy_client import LegacyClient
from .pending_call import PendingCall
from .request import Request
from .request_context import LOG_LEVELS, RequestContext
from .subscriptions import Subscriptions

MAX_COMPLETIONS = 100
CAPABILITIES: Json = {
    "tools": {"listChanged": True},
    "resources": {"listChanged": True, "subscribe": True},
    "prompts": {"listChanged": True},
    "logging": {},
    "completions": {},
}


@dataclass(frozen=True)
class SessionState:
    """The parts of a session that handlers work with."""

    server_info: Json
    instructions: Callable[[], str]
    when_instructions_known: Callable[[Callable[[], None]], None]
    pipeline: Pipeline
    connection: Connection
    client: LegacyClient
    subscriptions: Subscriptions
    later: Later
    suspended: SuspendedCalls[PendingCall]

    def begin_call(self, request: Request) -> Call:
        """Return a call whose outcome is the response to a request."""
        context: RequestContext
        if _can_suspend(request):
            context = PendingCall(request, self.connection, self.client, self.suspended, self.later)
        else:
            context = RequestContext(request, self.connection, self.client)
        call = request.call = self.pipeline.begin(context, context.finish)
        call.on_cancel(context.close)
        return call


Handler = Callable[[SessionState, Request], Json | None]


def handle(state: SessionState, request: Request) -> Json | None:
    """Run the method's handler, or continue the suspended call that the request's `requestState` names."""
    if _can_suspend(request) and input_required.is_retry(request.params):
        pending_call, responses = state.suspended.resume(request.method, request.params)
        pending_call.resume(request, responses)
        return None
    return HANDLERS[request.method](state, request)


def _can_suspend(request: Request) -> bool:
    return request.revision.modern and request.method in input_required.METHODS


def _initialize(state: SessionState, request: Request) -> None:
    revision = revisions.negotiate(request.param("protocolVersion", str))
    state.client.initialize(revision, request.param("capabilities", dict, {}))
    _introduce(state, request, {"protocolVersion": revision.version, "serverInfo": state.server_info})


def _discover(state: SessionState, request: Request) -> None:
    _introduce(state, request, {"supportedVersions": list(revisions.REVISIONS)})


def _introduce(state: SessionState, request: Request, result: Json) -> None:
    """Respond with the result, the capabilities and the instructions, which a client is given only once."""

    def respond() -> None:
        instructions = {"instructions": text} if (text := state.instructions()) else {}
        state.connection.respond(request, result | {"capabilities": CAPABILITIES} | instructions)

    state.when_instructions_known(respond)


def _set_level(state: SessionState, request: Request) -> Json:
    if (level := request.param("level", str)) not in LOG_LEVELS:
        raise ProtocolError(INVALID_PARAMS, f"The level must be one of {', '.join(LOG_LEVELS)}.")
    state.client.log_level = level
    return {}


def _list_handler(member: str, kind: Kind, include: Callable[[Entry], bool] = lambda entry: True) -> Handler:
    def handler(state: SessionState, request: Request) -> None:
        request.check_no_cursor()

        def list_entries(request: Request) -> Json:
            entries = filter(include, state.pipeline.registry.entries(kind))
            return {member: listing.describe(entries, request.revision.modern)}

        state.pipeline.refresh(lambda: state.connection.run_handler(request, list_entries))

    return handler


def _call_tool(state: SessionState, request: Request) -> None:
    name, arguments = request.param("name", str), request.param("arguments", dict, {})
    pipeline, call = state.pipeline, state.begin_call(request)

    def start(entry: Entry | None) -> None:
        # A modern revision allows any JSON value as structuredContent, so it needs no {"result": …} wrapper.
        unwraps = entry and entry.wraps_output and request.revision.modern
        pipeline.call_tool(entry, name, arguments, call.child(_unwrap) if unwraps else call)

    pipeline.find_tool(name, call, start)


def _unwrap(outcome: Any) -> Any:
    if isinstance(outcome, dict) and "structuredContent" in outcome:
        return {**outcome, "structuredContent": outcome["structuredContent"]["result"]}
    return outcome


def _read_resource(state: SessionState, request: Request) -> None:
    uri = request.param("uri", str)
    call = state.begin_call(request)
    call.start(lambda: state.pipeline.read_resource(uri, call))


def _get_prompt(state: SessionState, request: Request) -> None:
    name, arguments = request.param("name", str), request.param("arguments", dict, {})
    pipeline, call = state.pipeline, state.begin_call(request)
    call.start(lambda: pipeline.get_prompt(pipeline.registry.get("prompt", name), name, arguments, call))


def _completion_result(values: Any) -> Any:
    if isinstance(values, Exception):
        return values
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise AuthorError("complete must give a list of strings.")
    shown = values[:MAX_COMPLETIONS]
    return {"completion": {"values": shown, "total": len(values), "hasMore": len(shown) < len(values)}}


def _complete(state: SessionState, request: Request) -> None:
    ref, argument = request.param("ref", dict), request.param("argument", dict)
    kind: Kind = "resource" if ref.get("type") == "ref/resource" else "prompt"
    key = request.param("uri" if kind == "resource" else "name", str, source=ref)
    name, value = request.param("name", str, source=argument), request.param("value", str, source=argument)
    other_arguments = request.param("arguments", dict, {}, source=request.param("context", dict, {}))
    if not (entry := state.pipeline.registry.get(kind, key)):
        raise NotFound(f"Unknown {kind}: {key}")
    call = state.begin_call(request).child(_completion_result)
    call.start(lambda: state.pipeline.complete(entry, name, value, other_arguments, call))


def _subscribe(state: SessionState, request: Request) -> Json:
    state.subscriptions.subscribe(request.param("uri", str))
    return {}


def _unsubscribe(state: SessionState, request: Request) -> Json:
    state.subscriptions.unsubscribe(request.param("uri", str))
    return {}


HANDLERS: dict[str, Handler] = {
    "initialize": _initialize,
    "server/discover": _discover,
    "ping": lambda state, request: {},
    "logging/setLevel": _set_level,
    "tools/list": _list_handler("tools", "tool"),
    "tools/call": _call_tool,
    "resources/list": _list_handler("resources", "resource", lambda entry: not entry.template),
    "resources/templates/list": _list_handler(
        "resourceTemplates", "resource", lambda entry: bool(entry.template)
    ),
    "resources/read": _read_resource,
    "resources/subscribe": _subscribe,
    "resources/unsubscribe": _unsubscribe,
    "prompts/list": _list_handler("prompts", "prompt"),
    "prompts/get": _get_prompt,
    "completion/complete": _complete,
    "subscriptions/listen": lambda state, request: state.subscriptions.listen(request),
}
