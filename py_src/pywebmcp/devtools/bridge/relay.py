"""Relays the page's notifications and requests to the MCP client on stdio, whether legacy or modern."""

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

from pywebmcp.core.errors import ClientError
from pywebmcp.devtools.bridge.pending_calls import PendingCall, PendingCalls
from pywebmcp.devtools.client import messages as client
from pywebmcp.devtools.client.document import Agent, Progress
from pywebmcp.devtools.client.messages import Json, RequestFailed
from pywebmcp.mcp import client_requests
from pywebmcp.mcp.input_required import IDENTIFYING_PARAMS
from pywebmcp.mcp.jsonrpc import INVALID_PARAMS
from pywebmcp.mcp.revisions import LATEST_LEGACY, REVISIONS

log = logging.getLogger("pywebmcp")

Context = ServerRequestContext[Any, Any]
Work = Callable[[Json, Progress | None], Awaitable[Json]]

_LEVELS = get_args(types.LoggingLevel)
_RESULT_TYPES: dict[str, Any] = {
    "sampling/createMessage": types.CreateMessageResultWithTools,
    "elicitation/create": types.ElicitResult,
    "roots/list": types.ListRootsResult,
}


class Relay(Agent):
    def __init__(self, *, announces_tools: bool) -> None:
        super().__init__()
        self.bus = InMemorySubscriptionBus()
        """Publishes changes to a modern client's subscriptions."""
        self.log_level = "info"
        """The lowest level of log message that a legacy client receives."""
        self._announces_tools = announces_tools
        self._legacy_session: ServerSession | None = None
        self._client_revision = LATEST_LEGACY
        self._calls: PendingCalls[Context] = PendingCalls()

    def update_client(self, ctx: Context) -> None:
        """Records the client's capabilities and revision from one of its requests."""
        declared = ctx.session.client_capabilities
        self.capabilities = (
            _to_json(declared, include={"sampling", "elicitation", "roots"}) if declared else {}
        )
        self._client_revision = REVISIONS.get(ctx.protocol_version, LATEST_LEGACY)
        if ctx.protocol_version not in MODERN_PROTOCOL_VERSIONS:
            self.revision, self._legacy_session = ctx.protocol_version, ctx.session

    async def run_request(self, ctx: Context, work: Work) -> Json:
        """Runs a request during which the page may report progress and ask for input."""
        given = dict(ctx.params or {})
        params = {key: given[key] for key in IDENTIFYING_PARAMS if given.get(key) is not None}
        wants_progress = "progressToken" in (given.get("_meta") or {})
        if self._legacy_session:
            return await work(params, _progress_reporter(lambda: ctx) if wants_progress else None)

        async def start(call: PendingCall[Context]) -> Json:
            return await work(params, _progress_reporter(lambda: call.request) if wants_progress else None)

        return await self._calls.run(ctx.method, given, ctx, start)

    async def handle_notification(self, method: str, params: Json) -> None:
        try:
            await self._forward_notification(method, params)
        except (KeyError, ValueError):
            log.warning("The page sent a notification that is not MCP: %s", method)

    async def handle_request(self, method: str, params: Json) -> Json:
        try:
            # Other runtimes may not have checked it. Even for a modern client, it is parsed in legacy form.
            revision = LATEST_LEGACY if self._client_revision.modern else self._client_revision
            params = client_requests.prepare(method, params, self.capabilities, revision)
            request: Any = parse_server_request(method, client.REVISION, params)
            if self._legacy_session is None:
                params = client_requests.prepare(method, params, self.capabilities, self._client_revision)
                return await self._calls.request_input(method, params)
            return _to_json(await self._legacy_session.send_request(request, _RESULT_TYPES[method]))
        except ClientError as error:
            raise RequestFailed(INVALID_PARAMS, str(error)) from None
        except MCPError as error:
            raise RequestFailed(error.code, error.message) from None
        except (KeyError, ValueError) as error:
            raise RequestFailed(INVALID_PARAMS, f"{method} or its answer is not MCP: {error}") from None

    async def _forward_notification(self, method: str, params: Json) -> None:
        if event := event_from_wire(method, params):
            if isinstance(event, ToolsListChanged) and not self._announces_tools:
                return
            if isinstance(event, ResourceUpdated) and event.uri not in self.subscriptions:
                return
            if self._legacy_session:
                await self._legacy_session.send_notification(event_to_notification(event, {}))
            await self.bus.publish(event)
        elif method == "notifications/message":
            await self._forward_log(params)
        elif method == "notifications/elicitation/complete" and self._legacy_session:
            notification: Any = parse_server_notification(method, client.REVISION, params)
            await self._legacy_session.send_notification(notification)

    async def _forward_log(self, params: Json) -> None:
        if self._legacy_session:
            is_wanted = _LEVELS.index(params["level"]) >= _LEVELS.index(self.log_level)
            session = self._legacy_session if is_wanted else None
        else:
            # The SDK filters by the level that the request named.
            request = self._calls.newest_request
            session = request.session if request else None
        if session:
            with warnings.catch_warnings(action="ignore", category=MCPDeprecationWarning):
                await session.send_log_message(params["level"], params.get("data"), params.get("logger"))


def _progress_reporter(open_request: Callable[[], Context | None]) -> Progress:
    async def report(params: Json) -> None:
        if ctx := open_request():
            with suppress(ValueError):
                progress = types.ProgressNotificationParams.model_validate(params)
                await ctx.session.report_progress(progress.progress, progress.total, progress.message)

    return report


def _to_json(model: Any, **options: Any) -> Json:
    return dict(model.model_dump(by_alias=True, mode="json", exclude_none=True, **options))
