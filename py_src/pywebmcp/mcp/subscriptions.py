"""Who hears of changes: a client with a handshake hears of every list, a modern one of those it asks for."""

from collections.abc import Callable

from ..core.call import Json
from ..core.catalogue import Kind
from ..core.errors import LimitExceeded
from .exchange import Request, RequestId
from .revisions import INVALID_PARAMS, PREFIX, ProtocolError

MAX_SUBSCRIPTIONS = 1000
_LISTS = ("toolsListChanged", "resourcesListChanged", "promptsListChanged")


def tag(request_id: RequestId) -> Json:
    return {"_meta": {f"{PREFIX}subscriptionId": request_id}}


class Subscriptions:
    def __init__(self, notify: Callable[[str, Json | None], None]) -> None:
        self.legacy = False
        """A client with a handshake has spoken."""
        self.uris: set[str] = set()
        self.listeners: dict[RequestId, Json] = {}
        self._notify = notify

    def _make_room(self) -> None:
        if len(self.uris) + len(self.listeners) >= MAX_SUBSCRIPTIONS:
            raise LimitExceeded(f"{MAX_SUBSCRIPTIONS} subscriptions are open, which is the limit.")

    def subscribe(self, uri: str) -> None:
        self._make_room()
        self.uris.add(uri)

    def listen(self, request: Request) -> None:
        self._make_room()
        wanted = request.take("notifications", dict)
        accepted: Json = {name: True for name in _LISTS if wanted.get(name) is True}
        if (uris := wanted.get("resourceSubscriptions")) is not None:
            if not isinstance(uris, list) or not all(isinstance(uri, str) for uri in uris):
                raise ProtocolError(INVALID_PARAMS, "resourceSubscriptions must be a list of URIs.")
            accepted["resourceSubscriptions"] = uris
        self.listeners[request.id] = accepted
        self._notify(
            "notifications/subscriptions/acknowledged", {"notifications": accepted, **tag(request.id)}
        )

    def list_changed(self, kind: Kind) -> None:
        method = f"notifications/{kind}s/list_changed"
        if self.legacy:
            self._notify(method, None)
        for request_id, accepted in list(self.listeners.items()):
            if f"{kind}sListChanged" in accepted:
                self._notify(method, tag(request_id))

    def resource_updated(self, uri: str) -> None:
        method = "notifications/resources/updated"
        if uri in self.uris:
            self._notify(method, {"uri": uri})
        for request_id, accepted in list(self.listeners.items()):
            if uri in accepted.get("resourceSubscriptions", ()):
                self._notify(method, {"uri": uri, **tag(request_id)})
