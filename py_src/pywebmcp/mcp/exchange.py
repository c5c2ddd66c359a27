"""One request from a client, and how its work reports to that client and asks it for input."""

from collections.abc import Callable
from math import inf, isfinite
from typing import TYPE_CHECKING, Any

from ..core.call import Call, Caller, Done, Json
from ..core.errors import AuthorError, ClientError, MissingCapability
from . import asking
from .revisions import INVALID_PARAMS, PREFIX, ProtocolError, Revision

if TYPE_CHECKING:
    from .rounds import Rounds
    from .session import Session

LEVELS = ("debug", "info", "notice", "warning", "error", "critical", "alert", "emergency")

RequestId = str | int


def is_id(value: Any) -> bool:
    return isinstance(value, str | int) and not isinstance(value, bool)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and isfinite(value)


class Request:
    """A request that is waiting for its one answer."""

    __slots__ = ("call", "id", "meta", "method", "params", "revision", "write")

    def __init__(
        self, id: RequestId, method: str, params: Json, revision: Revision, write: Callable[[str], None]
    ) -> None:
        self.id = id
        self.method = method
        self.params = params
        self.meta: Json = params.get("_meta") or {}
        self.revision = revision
        self.write = write
        self.call: Call | None = None

    def take(self, name: str, kind: type, default: Any = None, source: Json | None = None) -> Any:
        """Give a parameter, or refuse the request."""
        value = (self.params if source is None else source).get(name)
        if value is None:
            value = default
        if not isinstance(value, kind):
            expected = "a string" if kind is str else "an object"
            raise ProtocolError(INVALID_PARAMS, f"{self.method} needs {expected} as {name}.")
        return value


class Exchange(Caller):
    """The client, as the work that it asked for sees it."""

    def __init__(self, session: "Session", request: Request) -> None:
        self.session = session
        self.request = request
        """The latest request for this work. Asking for input ends one request, and the answer is the next."""
        self.rounds: Rounds | None = None
        self.missing: MissingCapability | None = None
        self._progress = -inf
        self._withdrawals: list[Callable[[], None]] = []

    def progress(self, progress: float, total: float | None = None, message: str | None = None) -> None:
        if not _is_number(progress):
            raise AuthorError(f"Progress must be a number, not {progress!r}.")
        token = self.request.meta.get("progressToken")
        if is_id(token) and progress > self._progress and self.session.is_open(self.request):
            self._progress = progress
            params = {"progressToken": token, "progress": progress}
            if _is_number(total):
                params["total"] = total
            if message is not None:
                params["message"] = str(message)
            self.session.notify("notifications/progress", params)

    def log(self, level: str, data: Any, logger: str | None = None) -> None:
        if level not in LEVELS:
            raise AuthorError(f"{level!r} is not a log level. The levels are {', '.join(LEVELS)}.")
        request = self.request
        lowest = request.meta.get(f"{PREFIX}logLevel") if request.revision.modern else self.session.log_level
        if lowest in LEVELS[: LEVELS.index(level) + 1] and self.session.is_open(request):
            named = {} if logger is None else {"logger": str(logger)}
            self.session.notify("notifications/message", {"level": level, "data": data, **named})

    def capabilities(self) -> Json:
        declared = self.request.meta.get(f"{PREFIX}clientCapabilities")
        return declared if isinstance(declared, dict) else self.session.client.capabilities()

    def send_request(
        self, method: str, params: Json, done: Done, key: str | None = None
    ) -> Callable[[], None] | None:
        try:
            params = asking.prepare(method, params, self.capabilities(), self.request.revision)
            if self.rounds:
                return self.rounds.ask(method, params, done, key)
            if self.request.revision.modern or not self.session.is_open(self.request):
                raise ClientError(f"{method} can be sent only while a tool, prompt or resource is at work.")
            self._withdrawals.append(withdraw := self.session.client.send(method, params, done))
        except ClientError as error:
            if isinstance(error, MissingCapability):
                self.missing = error
            done(error)
            return None
        return withdraw

    def end(self) -> None:
        """Take back what the work still asks of the client."""
        for withdraw in self._withdrawals:
            withdraw()
