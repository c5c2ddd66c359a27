"""What a client has told a session, in a form that the next server can restore after a crash."""

from typing import TypedDict

from ..core.call import Json
from .jsonrpc import RequestId

STATEFUL_METHODS = frozenset(
    {
        "initialize",
        "logging/setLevel",
        "resources/subscribe",
        "resources/unsubscribe",
        "subscriptions/listen",
    }
)


class SavedClient(TypedDict):
    version: str
    initialized: bool
    capabilities: Json
    log_level: str


class SavedSubscriptions(TypedDict):
    has_legacy_client: bool
    uris: list[str]
    listeners: list[tuple[RequestId, Json]]


class SavedSession(TypedDict):
    client: SavedClient
    subscriptions: SavedSubscriptions
