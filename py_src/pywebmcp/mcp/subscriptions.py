"""Change notifications. A legacy client gets them for every list, a modern one for those that it asks for."""

from collections.abc import Callable

from ..core.call import Json
from ..core.catalogue import Kind
from ..core.errors import LimitExceeded, ProtocolError
from .jsonrpc import INVALID_PARAMS, RequestId
from .request import Request
from .revisions import META_PREFIX
from .saved_session import SavedSubscriptions

MAX_SUBSCRIPTIONS = 1000
_LIST_FILTERS = ("toolsListChanged", "resourcesListChanged", "promptsListChanged")


def subscription_meta(request_id: RequestId) -> Json:
    return {"_meta": {f"{META_PREFIX}subscriptionId": request_id}}


class Subscriptions:
    def __init__(self, notify: Callable[[str, Json | None], None]) -> None:
        self.has_legacy_client = False
        """A request in a legacy revision has arrived."""
        self._uris: set[str] = set()
        self._listeners: dict[RequestId, Json] = {}
        self._notify = notify

    def save(self) -> SavedSubscriptions:
        return {
            "has_legacy_client": self.has_legacy_client,
            "uris": list(self._uris),
            "listeners": list(self._listeners.items()),
        }

    def restore(self, saved: SavedSubscriptions) -> None:
        self.has_legacy_client = saved["has_legacy_client"]
        self._uris = set(saved["uris"])
        self._listeners = dict(saved["listeners"])

    def _check_limit(self) -> None:
        if len(self._uris) + len(self._listeners) >= MAX_SUBSCRIPTIONS:
            raise LimitExceeded(f"{MAX_SUBSCRIPTIONS} subscriptions are open, which is the limit.")

    def subscribe(self, uri: str) -> None:
        self._check_limit()
        self._uris.add(uri)

    def unsubscribe(self, uri: str) -> None:
        self._uris.discard(uri)

    def listen(self, request: Request) -> None:
        self._check_limit()
        wanted = request.param("notifications", dict)
        accepted: Json = {name: True for name in _LIST_FILTERS if wanted.get(name) is True}
        if (uris := wanted.get("resourceSubscriptions")) is not None:
            if not isinstance(uris, list) or not all(isinstance(uri, str) for uri in uris):
                raise ProtocolError(INVALID_PARAMS, "resourceSubscriptions must be a list of URIs.")
            accepted["resourceSubscriptions"] = uris
        self._listeners[request.id] = accepted
        self._notify(
            "notifications/subscriptions/acknowledged",
            {"notifications": accepted, **subscription_meta(request.id)},
        )

    def is_listening(self, request_id: RequestId) -> bool:
        return request_id in self._listeners

    def stop_listening(self, request_id: RequestId) -> None:
        self._listeners.pop(request_id, None)

    def clear(self) -> None:
        self.has_legacy_client = False
        self._uris.clear()
        self._listeners.clear()

    def list_changed(self, kind: Kind) -> None:
        method = f"notifications/{kind}s/list_changed"
        if self.has_legacy_client:
            self._notify(method, None)
        for request_id, accepted in list(self._listeners.items()):
            if f"{kind}sListChanged" in accepted:
                self._notify(method, subscription_meta(request_id))

    def resource_updated(self, uri: str) -> None:
        method = "notifications/resources/updated"
        if uri in self._uris:
            self._notify(method, {"uri": uri})
        for request_id, accepted in list(self._listeners.items()):
            if uri in accepted.get("resourceSubscriptions", ()):
                self._notify(method, {"uri": uri, **subscription_meta(request_id)})
