"""The official SDK's `Context` and its session."""

import sys
from collections.abc import Awaitable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar

from ..authoring import context
from ..authoring.context import AcceptedElicitation, CancelledElicitation, DeclinedElicitation, Level, Record
from ..core.call import Caller, Json
from . import content
from .errors import ExplainsMissingAttributes

Model = TypeVar("Model")
ElicitationResult = AcceptedElicitation[Model] | DeclinedElicitation | CancelledElicitation


@dataclass(frozen=True)
class RequestContext(ExplainsMissingAttributes):
    server: Any
    caller: Caller
    request_id: str
    lifespan_context: Any
    state: dict[str, Any]
    """What FastMCP keeps for this request alone."""
    meta: None = None
    request: None = None
    """The HTTP request, of which there is none, as on stdio."""

    @property
    def session(self) -> "Session":
        return Session(self.caller)


current_request: ContextVar[RequestContext] = ContextVar("current_request")


class Session(ExplainsMissingAttributes):
    def __init__(self, caller: Caller) -> None:
        self._context = context.Context(caller)
        self.client_capabilities = self._context.client_capabilities
        self.client_params = Record(capabilities=self.client_capabilities)
        self.list_roots = self._context.list_roots
        self.report_progress = self._context.report_progress
        self.send_resource_updated = self._context.notify_resource_updated

    def check_client_capability(self, capability: Any) -> bool:
        return _includes(self.client_capabilities, capability.model_dump(by_alias=True, exclude_none=True))

    async def send_log_message(
        self, level: Level, data: Any, logger: str | None = None, related_request_id: Any = None
    ) -> None:
        await self._context.log(level, data, logger_name=logger)

    async def send_progress_notification(
        self,
        progress_token: Any,
        progress: float,
        total: float | None = None,
        message: str | None = None,
        related_request_id: Any = None,
    ) -> None:
        await self._context.report_progress(progress, total, message)

    async def send_tool_list_changed(self) -> None:
        """Do nothing, because a page tells its clients of every change to a list."""

    send_resource_list_changed = send_prompt_list_changed = send_tool_list_changed

    async def create_message(
        self, messages: str | Sequence[Any], *, related_request_id: Any = None, **options: Any
    ) -> Record:
        answer = await self._context.create_message(messages, **options)
        # A file that imported the types may test the content with `isinstance`.
        if "mcp_types" in sys.modules and isinstance(answer.get("content"), dict):
            answer["content"] = content.as_model(answer["content"])
        return answer

    async def elicit_form(
        self,
        message: str,
        requested_schema: Json | None = None,
        related_request_id: Any = None,
        **named: Json,
    ) -> Record:
        """Version 1 of the SDK calls the schema `requestedSchema`."""
        schema = named.get("requestedSchema", requested_schema)
        params = {"mode": "form", "message": message, "requestedSchema": schema}
        return await self._context._request("elicitation/create", params, None)

    elicit = elicit_form


def _includes(declared: Any, wanted: Any) -> bool:
    if not isinstance(wanted, dict):
        return bool(declared == wanted or not wanted)
    return isinstance(declared, dict) and all(_includes(declared.get(key), wanted[key]) for key in wanted)


class Context(context.Context, ExplainsMissingAttributes):
    client_id = None
    headers = None

    def __init__(self, _caller: Caller | None = None) -> None:
        self._request_context = current_request.get(None)
        super().__init__(_caller or (self._request_context.caller if self._request_context else None))

    @property
    def request_context(self) -> RequestContext:
        if self._request_context is None:
            raise ValueError("This Context belongs to no request. Take it as a parameter of the function.")
        return self._request_context

    @property
    def request_id(self) -> str:
        return self.request_context.request_id

    @property
    def session(self) -> Any:
        return Session(self._caller)

    @property
    def mcp_server(self) -> Any:
        return self.request_context.server

    fastmcp = mcp_server

    async def read_resource(self, uri: Any) -> Any:
        return await self.mcp_server.read_resource(uri)

    def log(
        self, level: Level, data: Any = None, *, logger_name: str | None = None, message: Any = None
    ) -> Awaitable[None]:
        """Version 1 of the SDK calls the data `message`."""
        return super().log(level, message if data is None else data, logger_name=logger_name)

    notify_tools_changed = notify_resources_changed = notify_prompts_changed = Session.send_tool_list_changed
