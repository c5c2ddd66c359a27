"""All that differs between MCP's revisions."""

from dataclasses import dataclass, replace

from ..core.call import Json

PREFIX = "io.modelcontextprotocol/"

INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
PARSE_ERROR = -32700
MISSING_CAPABILITY = -32021
UNSUPPORTED_VERSION = -32022

_CACHED = ("server/discover", "tools/list", "prompts/list", "resources/list", "resources/templates/list")


class ProtocolError(Exception):
    """A request that gets a JSON-RPC error."""

    def __init__(self, code: int, message: str, data: Json | None = None) -> None:
        super().__init__(message)
        self.error = {"code": code, "message": message} | ({} if data is None else {"data": data})


@dataclass(frozen=True)
class Revision:
    version: str
    modern: bool = False
    """No handshake and no requests from the server: each request says all that is known of its client."""
    lacks_methods: tuple[str, ...] = ("server/discover", "subscriptions/listen")
    lacks_content: tuple[str, ...] = ()
    batches: bool = False
    elicitation_modes: bool = False
    errors_without_id: bool = False
    invalid_arguments_are_results: bool = False
    """So that the model sees what was wrong, and can try again."""
    unknown_resource: int = -32002

    def block(self, block: Json) -> Json:
        """Give content in a form that this revision has."""
        if block["type"] not in self.lacks_content:
            return block
        if block["type"] == "resource_link":
            return {"type": "text", "text": f"{block['name']}: {block['uri']}"}
        return {"type": "text", "text": f"[{block['type']} content, which MCP {self.version} cannot carry]"}

    def finish(self, method: str, result: Json, server_info: Json) -> Json:
        """Give a result as this revision sends it."""
        if self.lacks_content and method == "tools/call":
            return {**result, "content": [self.block(block) for block in result["content"]]}
        if self.lacks_content and method == "prompts/get":
            messages = [{**item, "content": self.block(item["content"])} for item in result["messages"]]
            return {**result, "messages": messages}
        if not self.modern:
            return result
        meta = {**result.get("_meta", {}), f"{PREFIX}serverInfo": server_info}
        result = {**result, "resultType": "complete", "_meta": meta}
        if method in _CACHED or method == "resources/read":
            # What a page offers belongs to its visitor, and can change at any time.
            result.update(ttlMs=0, cacheScope="private")
        return result


LATEST_LEGACY = Revision(
    "2025-11-25", elicitation_modes=True, errors_without_id=True, invalid_arguments_are_results=True
)
REVISIONS = {
    revision.version: revision
    for revision in (
        replace(
            LATEST_LEGACY,
            version="2026-07-28",
            modern=True,
            lacks_methods=(
                "initialize",
                "ping",
                "logging/setLevel",
                "resources/subscribe",
                "resources/unsubscribe",
            ),
            unknown_resource=INVALID_PARAMS,
        ),
        LATEST_LEGACY,
        Revision("2025-06-18"),
        Revision("2025-03-26", lacks_content=("resource_link",), batches=True),
        Revision("2024-11-05", lacks_content=("resource_link", "audio")),
    )
}


def negotiate(offer: str) -> Revision:
    """Choose the revision for an `initialize`."""
    revision = REVISIONS.get(offer)
    return revision if revision and not revision.modern else LATEST_LEGACY


def of_request(method: str, meta: Json, negotiated: Revision) -> Revision:
    """Choose the revision for one request: the one that it names, or else the session's."""
    named = meta.get(f"{PREFIX}protocolVersion")
    if named is None and method not in negotiated.lacks_methods:
        return negotiated
    if not isinstance(named, str):
        raise ProtocolError(INVALID_PARAMS, f"{method} needs {PREFIX}protocolVersion in _meta.")
    if not (revision := REVISIONS.get(named)):
        data = {"supported": list(REVISIONS), "requested": named}
        raise ProtocolError(UNSUPPORTED_VERSION, f"Unsupported protocol version: {named}", data)
    if revision.modern and not isinstance(meta.get(f"{PREFIX}clientCapabilities"), dict):
        raise ProtocolError(INVALID_PARAMS, f"{method} needs {PREFIX}clientCapabilities in _meta.")
    return revision
