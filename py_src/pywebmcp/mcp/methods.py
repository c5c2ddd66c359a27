"""What each method does. One gives its result, or gives nothing and has the session answer later."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ..core.call import Call, Json
from ..core.catalogue import Kind
from ..core.errors import AuthorError, NotFound
from ..core.registry import Entry
from . import listing, revisions
from .exchange import LEVELS, Request
from .revisions import INVALID_PARAMS, ProtocolError

if TYPE_CHECKING:
    from .session import Session

Method = Callable[["Session", Request], Json | None]

MAX_COMPLETIONS = 100
CAPABILITIES: Json = {
    "tools": {"listChanged": True},
    "resources": {"listChanged": True, "subscribe": True},
    "prompts": {"listChanged": True},
    "logging": {},
    "completions": {},
}


def _initialize(session: "Session", request: Request) -> Json:
    client = session.client
    client.revision = revisions.negotiate(request.take("protocolVersion", str))
    client.declared = request.take("capabilities", dict, {})
    version = client.revision.version
    return {"protocolVersion": version, "capabilities": CAPABILITIES, "serverInfo": session.server.info}


def _set_level(session: "Session", request: Request) -> Json:
    if (level := request.take("level", str)) not in LEVELS:
        raise ProtocolError(INVALID_PARAMS, f"The level must be one of {', '.join(LEVELS)}.")
    session.log_level = level
    return {}


def _lister(member: str, kind: Kind, keep: Callable[[Entry], bool] = lambda entry: True) -> Method:
    def method(session: "Session", request: Request) -> None:
        if request.params.get("cursor") is not None:
            raise ProtocolError(INVALID_PARAMS, "The list has one page, so no cursor is valid.")
        pipeline = session.server.pipeline

        def result() -> Json:
            entries = filter(keep, pipeline.registry.entries(kind))
            return {member: listing.describe(entries, request.revision.modern)}

        pipeline.refresh(lambda: session.respond(request, result))

    return method


def _call_tool(session: "Session", request: Request) -> None:
    name, arguments = request.take("name", str), request.take("arguments", dict, {})
    pipeline, call = session.server.pipeline, session.begin(request)

    def start(entry: Entry | None) -> None:
        # This revision takes any JSON value, so what travels as {"result": …} is given bare.
        bare = entry and entry.wraps_output and request.revision.modern
        pipeline.call_tool(entry, name, arguments, call.child(_unwrap) if bare else call)

    pipeline.with_tool(name, call, start)


def _unwrap(outcome: Any) -> Any:
    if isinstance(outcome, dict) and "structuredContent" in outcome:
        return {**outcome, "structuredContent": outcome["structuredContent"]["result"]}
    return outcome


def _read_resource(session: "Session", request: Request) -> None:
    uri = request.take("uri", str)
    call = session.begin(request)
    call.start(lambda: session.server.pipeline.read_resource(uri, call))


def _get_prompt(session: "Session", request: Request) -> None:
    name, arguments = request.take("name", str), request.take("arguments", dict, {})
    pipeline, call = session.server.pipeline, session.begin(request)
    call.start(lambda: pipeline.get_prompt(pipeline.registry.get("prompt", name), name, arguments, call))


def _completion(values: Any) -> Any:
    if isinstance(values, Exception):
        return values
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise AuthorError("complete must give a list of strings.")
    shown = values[:MAX_COMPLETIONS]
    return {"completion": {"values": shown, "total": len(values), "hasMore": len(shown) < len(values)}}


def _complete(session: "Session", request: Request) -> None:
    ref, argument = request.take("ref", dict), request.take("argument", dict)
    kind: Kind = "resource" if ref.get("type") == "ref/resource" else "prompt"
    key = request.take("uri" if kind == "resource" else "name", str, source=ref)
    name, value = request.take("name", str, source=argument), request.take("value", str, source=argument)
    others = request.take("arguments", dict, {}, source=request.take("context", dict, {}))
    pipeline = session.server.pipeline
    if not (entry := pipeline.registry.get(kind, key)):
        raise NotFound(f"Unknown {kind}: {key}")
    call: Call = session.begin(request).child(_completion)
    call.start(lambda: pipeline.complete(entry, name, value, others, call))


def _subscribe(session: "Session", request: Request) -> Json:
    session.subscriptions.subscribe(request.take("uri", str))
    return {}


def _unsubscribe(session: "Session", request: Request) -> Json:
    session.subscriptions.uris.discard(request.take("uri", str))
    return {}


METHODS: dict[str, Method] = {
    "initialize": _initialize,
    "server/discover": lambda session, request: {
        "supportedVersions": list(revisions.REVISIONS),
        "capabilities": CAPABILITIES,
    },
    "ping": lambda session, request: {},
    "logging/setLevel": _set_level,
    "tools/list": _lister("tools", "tool"),
    "tools/call": _call_tool,
    "resources/list": _lister("resources", "resource", lambda entry: not entry.template),
    "resources/templates/list": _lister("resourceTemplates", "resource", lambda entry: bool(entry.template)),
    "resources/read": _read_resource,
    "resources/subscribe": _subscribe,
    "resources/unsubscribe": _unsubscribe,
    "prompts/list": _lister("prompts", "prompt"),
    "prompts/get": _get_prompt,
    "completion/complete": _complete,
    "subscriptions/listen": lambda session, request: session.subscriptions.listen(request),
}
