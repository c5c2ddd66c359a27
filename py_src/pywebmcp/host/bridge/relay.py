"""The MCP client on stdio, as the page sees it: what it is told, and how it is asked, in either era."""

import logging
import warnings
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, get_args

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.session import ServerSession
from mcp.server.subscriptions import InMemorySubscriptionBus, ResourceUpdated, ToolsListChanged
from mcp.shared.exceptions import MCPDeprecationWarning, MCPError
from mcp.shared.subscriptions import event_from_wire, event_to_notification
from mcp_types.methods import parse_server_notification, parse_server_request
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from pywebmcp.host import client
from pywebmcp.host.bridge.document import Agent, Progress
from pywebmcp.host.bridge.rounds import Flight, Rounds
from pywebmcp.host.client import Json, RequestFailed

log = logging.getLogger("pywebmcp")

Context = ServerRequestContext[Any, Any]
Work = Callable[[Json, Progress | None], Awaitable[Json]]

_LEVELS = get_args(types.LoggingLevel)
_ANSWERS: dict[str, Any] = {
    "sampling/createMessage": types.CreateMessageResultWithTools,
    "elicitation/create": types.ElicitResult,
    "roots/list": types.ListRootsResult,
}


class Relay(Agent):
    def __init__(self, *, announces_tools: bool) -> None:
        super().__init__()
        self.bus = InMemorySubscriptionBus()
        """Changes, for clients of the new era, which subscribe to them."""
        self.level = "info"
        """The least level of log message that a client of the handshake era gets."""
        self._announces_tools = announces_tools
        self._session: ServerSession | None = None
        self._rounds: Rounds[Context] = Rounds()

    def meet(self, ctx: Context) -> None:
        """Learns from a request who the client is."""
        declared = ctx.session.client_capabilities
        self.capabilities = _plain(declared, include={"sampling", "elicitation", "roots"}) if declared else {}
        if ctx.protocol_version not in MODERN_PROTOCOL_VERSIONS:
            self.revision, self._session = ctx.protocol_version, ctx.session

    async def carry(self, ctx: Context, work: Work) -> Json:
        """Runs a request during which the page may report progress and ask for input."""
        given = dict(ctx.params or {})
        params = {key: given[key] for key in ("name", "uri", "arguments") if given.get(key) is not None}
        wants_progress = "progressToken" in (given.get("_meta") or {})
        if self._session:
            return await work(params, _reporter(lambda: ctx) if wants_progress else None)

        async def start(flight: Flight[Context]) -> Json:
            return await work(params, _reporter(lambda: flight.round) if wants_progress else None)

        return await self._rounds.run(ctx.method, given, ctx, start)

    async def hear(self, method: str, params: Json) -> None:
        try:
            await self._tell(method, params)
        except (KeyError, ValueError):
            log.warning("The page sent a notification that is not MCP: %s", method)

    async def answer(self, method: str, params: Json) -> Json:
        try:
            request: Any = parse_server_request(method, client.REVISION, params)
            if self._session is None:
                return await self._rounds.ask(method, params)
            return _plain(await self._session.send_request(request, _ANSWERS[method]))
        except MCPError as error:
            raise RequestFailed(error.code, error.message) from None
        except (KeyError, ValueError) as error:
            raise RequestFailed(types.INVALID_PARAMS, f"{method} or its answer is not MCP: {error}") from None

    async def _tell(self, method: str, params: Json) -> None:
        if event := event_from_wire(method, params):
            if isinstance(event, ToolsListChanged) and not self._announces_tools:
                return
            if isinstance(event, ResourceUpdated) and event.uri not in self.subscriptions:
                return
            if self._session:
                await self._session.send_notification(event_to_notification(event, {}))
            await self.bus.publish(event)
        elif method == "notifications/message":
            await self._log(params)
        elif method == "notifications/elicitation/complete" and self._session:
            notification: Any = parse_server_notification(method, client.REVISION, params)
            await self._session.send_notification(notification)

    async def _log(self, params: Json) -> None:
        if self._session:
            session = self._session if _LEVELS.index(params["level"]) >= _LEVELS.index(self.level) else None
        else:
            # The SDK holds each request to the level that it asked for.
            session = self._rounds.latest.session if self._rounds.latest else None
        if session:
            with warnings.catch_warnings(action="ignore", category=MCPDeprecationWarning):
                await session.send_log_message(params["level"], params.get("data"), params.get("logger"))


def _reporter(waiting: Callable[[], Context | None]) -> Progress:
    async def report(params: Json) -> None:
        if ctx := waiting():
            with suppress(ValueError):
                told = types.ProgressNotificationParams.model_validate(params)
                await ctx.session.report_progress(told.progress, told.total, told.message)

    return report


def _plain(model: Any, **options: Any) -> Json:
    return dict(model.model_dump(by_alias=True, mode="json", exclude_none=True, **options))
