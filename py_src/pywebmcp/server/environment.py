"""What the server needs of the browser besides messages. `browser/environment.py` provides it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from ..core.call import Call, Json
from ..mcp.session import Server, Session
from ..protocol.messages import FromServer, ToolEventType

Send = Callable[[FromServer], None]
Later = Callable[[float, Callable[[], object]], Callable[[], object]]
"""Runs a function in a later task, after some seconds, and returns the function that cancels it."""
FireEvent = Callable[[ToolEventType, str], None]
"""Fires one of the standard's events for the tool of that name."""


class Transport(Protocol):
    session: Session

    def close(self, reason: str) -> None: ...


@dataclass(frozen=True)
class ExternalTool:
    """A tool that was registered with the wrapped context or in a frame, and not through this loader."""

    name: str
    is_in_this_document: bool
    describe: Callable[[], Json]
    """Returns its descriptor, or raises `AuthorError` or `LimitExceeded`."""
    call: Callable[[Any, Call], None]


class ToolSource(Protocol):
    @property
    def may_have_tools(self) -> bool:
        """If this is false, a list would be empty, and nothing needs to wait for one."""

    async def list_tools(self) -> list[ExternalTool]: ...


class Environment(Protocol):
    origin: str
    hostname: str

    def later(self, seconds: float, work: Callable[[], object]) -> Callable[[], object]:
        """See `Later`."""

    def search(self, pattern: str, text: str) -> bool:
        """Say whether an ECMAScript regular expression matches somewhere in the text."""

    def external_tool_source(self) -> ToolSource: ...

    def watch_forms(self, fire_event: FireEvent) -> Callable[[], None]:
        """Register the page's forms as tools, unless the browser does. Return the function that stops it."""

    @property
    def has_custom_transport(self) -> bool:
        """Whether the options have `transport.create`."""

    def open_custom_transport(self, server: Server) -> Transport:
        """Serve over what `transport.create` returns, or raise `AuthorError`."""
