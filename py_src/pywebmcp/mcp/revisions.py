"""The differences between MCP's revisions."""

from dataclasses import dataclass, replace

from ..core.call import Json
from ..core.errors import ProtocolError
from .jsonrpc import INVALID_PARAMS, RESOURCE_NOT_FOUND, UNSUPPORTED_VERSION

META_PREFIX = "io.modelcontextprotocol/"

_CACHEABLE_METHODS = (
    "server/discover",
    "tools/list",
    "prompts/list",
    "resources/list",
    "resources/templates/list",
    "resources/read",
)


def mark_complete(method: str, result: Json) -> Json:
    """Add the members that a final result needs in a modern revision."""
    result = {**result, "resultType": "complete"}
    if method in _CACHEABLE_METHODS:
        # What a page offers is specific to its visitor, and can change at any time.
        result.update(ttlMs=0, cacheScope="private")
    return result


@dataclass(frozen=True)
class Revision:
    version: str
    modern: bool = False
    """No handshake and no requests from the server: each request describes its own client."""
    unsupported_methods: tuple[str, ...] = ("server/discover", "subscriptions/listen")
    unsupported_content: tuple[str, ...] = ()
    batches: bool = False
    elicitation_modes: bool = False
    errors_without_id: bool = False
    invalid_arguments_are_results: bool = False
    """Invalid arguments give an `isError` result, so that the model sees what was wrong and can retry."""
    unknown_resource_code: int = RESOURCE_NOT_FOUND

    def _adapt_content(self, block: Json) -> Json:
        """Replace a content block that this revision lacks with text."""
        if block["type"] not in self.unsupported_content:
            return block
        if block["type"] == "resource_link":
            return {"type": "text", "text": f"{block['name']}: {block['uri']}"}
        return {"type": "text", "text": f"[{block['type']} content, which MCP {self.version} cannot carry]"}

    def adapt_result(self, method: str, result: Json, server_info: Json) -> Json:
        """Return a final result in the form that this revision needs."""
        if self.unsupported_content and method == "tools/call":
            return {**result, "content": [self._adapt_content(block) for block in result["content"]]}
        if self.unsupported_content and method == "prompts/get":
            messages = [
                {**item, "content": self._adapt_content(item["content"])} for item in result["messages"]
            ]
            return {**result, "messages": messages}
        if not self.modern:
            return result
        meta = {**result.get("_meta", {}), f"{META_PREFIX}serverInfo": server_info}
        return mark_complete(method, {**result, "_meta": meta})


LATEST_LEGACY = Revision(
    "2025-11-25", elicitation_modes=True, errors_without_id=True, invalid_arguments_are_results=True
)
MODERN = replace(
    LATEST_LEGACY,
    version="2026-07-28",
    modern=True,
    unsupported_methods=(
        "initialize",
        "ping",
        "logging/setLevel",
        "resources/subscribe",
        "resources/unsubscribe",
    ),
    unknown_resource_code=INVALID_PARAMS,
)
REVISIONS = {
    revision.version: revision
    for revision in (
        MODERN,
        LATEST_LEGACY,
        Revision("2025-06-18"),
        Revision("2025-03-26", unsupported_content=("resource_link",), batches=True),
        Revision("2024-11-05", unsupported_content=("resource_link", "audio")),
    )
}


def negotiate(offer: str) -> Revision:
    """Choose the revision for an `initialize`."""
    revision = REVISIONS.get(offer)
    return revision if revision and not revision.modern else LATEST_LEGACY


def by_version(version: str) -> Revision:
    if version not in REVISIONS:
        data = {"supported": list(REVISIONS), "requested": version}
        raise ProtocolError(UNSUPPORTED_VERSION, f"Unsupported protocol version: {version}", data)
    return REVISIONS[version]


def for_request(method: str, meta: Json, negotiated: Revision) -> Revision:
    """Choose the revision for one request: the one that it names, or else the session's."""
    named = meta.get(f"{META_PREFIX}protocolVersion")
    if named is None and method not in negotiated.unsupported_methods:
        return negotiated
    if not isinstance(named, str):
        raise ProtocolError(INVALID_PARAMS, f"{method} needs {META_PREFIX}protocolVersion in _meta.")
    revision = by_version(named)
    if revision.modern and not isinstance(meta.get(f"{META_PREFIX}clientCapabilities"), dict):
        raise ProtocolError(INVALID_PARAMS, f"{method} needs {META_PREFIX}clientCapabilities in _meta.")
    return revision
