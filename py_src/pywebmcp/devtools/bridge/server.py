"""`pywebmcp bridge`: an MCP server on stdio that passes requests on to a tab."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

import mcp_types as types
from mcp.server.lowlevel import NotificationOptions, Server
from mcp.server.stdio import stdio_server
from mcp.server.subscriptions import ListenHandler
from mcp.shared.exceptions import MCPError
from mcp_types.methods import validate_server_result
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from pywebmcp.core.errors import ProtocolError
from pywebmcp.core.version import VERSION
from pywebmcp.devtools.bridge import addresses, client_compat, navigation_tools, proxy_tools
from pywebmcp.devtools.bridge.relay import Context, Relay
from pywebmcp.devtools.bridge.settings import Settings
from pywebmcp.devtools.bridge.tab import Tab, open_tab
from pywebmcp.devtools.bridge.tools import PageTools
from pywebmcp.devtools.client import messages as client
from pywebmcp.devtools.client import page_json
from pywebmcp.devtools.client.document import Progress
from pywebmcp.devtools.client.messages import Json, NothingAvailable, PageError, RequestFailed
from pywebmcp.mcp import input_required, jsonrpc
from pywebmcp.mcp.revisions import mark_complete

log = logging.getLogger("pywebmcp")

Handler = Callable[[Context, Any], Awaitable[Json]]

_LISTS = {
    "resources/list": "resources",
    "resources/templates/list": "resourceTemplates",
    "prompts/list": "prompts",
}


async def serve(settings: Settings, *, fixed_tools: bool, navigation: bool) -> int:
    """Serves until stdin closes, and returns the exit status. The handshake does not wait for the browser."""
    relay = Relay(announces_tools=not fixed_tools)
    async with stdio_server() as (reader, writer), open_tab(settings, relay) as tab:
        # Give only the origin: the rest of the address may hold a secret, and the model does not need it.
        site = addresses.origin_of(settings.url).replace("file:", "a local file")
        server = Server("pywebmcp", version=VERSION, instructions=f"These tools act on a web page: {site}.")
        _Handlers(tab, relay, fixed_tools=fixed_tools, navigation=navigation).add_to(server)
        changes = NotificationOptions(
            prompts_changed=True, resources_changed=True, tools_changed=not fixed_tools
        )
        await server.run(reader, writer, server.create_initialization_options(changes))
        return int(tab.has_failed)


class _Handlers:
    def __init__(self, tab: Tab, relay: Relay, *, fixed_tools: bool, navigation: bool) -> None:
        self._tab = tab
        self._tools = PageTools(tab)
        self._relay = relay
        self._uses_proxy_tools = fixed_tools
        self._navigation_tools = navigation_tools.TOOLS if navigation else []
        self._renamed: dict[str, str] = {}
        """The real names of the page's tools that are named like a navigation tool, by offered name."""
        self._listen_handler = ListenHandler(relay.bus)
        self._warned: set[str] = set()

    def add_to(self, server: Server[Any]) -> None:
        table: dict[str, tuple[Any, Handler]] = {
            "tools/list": (types.PaginatedRequestParams, self._list_tools),
            **dict.fromkeys(_LISTS, (types.PaginatedRequestParams, self._list)),
            "tools/call": (types.CallToolRequestParams, self._call_tool),
            "resources/read": (types.ReadResourceRequestParams, self._read_resource_or_prompt),
            "prompts/get": (types.GetPromptRequestParams, self._read_resource_or_prompt),
            "completion/complete": (types.CompleteRequestParams, self._complete),
            "logging/setLevel": (types.SetLevelRequestParams, self._set_level),
            "resources/subscribe": (types.SubscribeRequestParams, self._subscribe),
            "resources/unsubscribe": (types.UnsubscribeRequestParams, self._subscribe),
        }
        for method, (params_type, handler) in table.items():
            server.add_request_handler(method, params_type, partial(self._handle, handler))
        server.add_request_handler(
            "subscriptions/listen", types.SubscriptionsListenRequestParams, self._listen
        )

    async def _handle(self, handler: Handler, ctx: Context, params: Any) -> Json:
        self._relay.update_client(ctx)
        is_modern = ctx.protocol_version in MODERN_PROTOCOL_VERSIONS
        try:
            if self._leaves_error_page(ctx):
                await self._tab.leave_error_page()
            result = await handler(ctx, params)
        except PageError as error:
            raise MCPError(jsonrpc.INTERNAL_ERROR, page_json.well_formed(str(error))) from None
        except ProtocolError as error:
            # The page speaks a legacy revision, and modern ones have no code for an unknown resource.
            is_legacy_code = error.code == jsonrpc.RESOURCE_NOT_FOUND
            code = jsonrpc.INVALID_PARAMS if is_modern and is_legacy_code else error.code
            raise MCPError(code, error.message, error.data) from None
        if not is_modern or result.get("resultType") == input_required.RESULT_TYPE:
            return result
        return mark_complete(ctx.method, result)

    def _leaves_error_page(self, ctx: Context) -> bool:
        if ctx.method == "tools/call":
            return not self._is_navigation_tool((ctx.params or {}).get("name"))
        if ctx.method.endswith("/list"):
            # Clients list by themselves after a navigation. An agent that can navigate chooses for itself.
            return not self._navigation_tools and not (self._uses_proxy_tools and ctx.method == "tools/list")
        return ctx.method != "logging/setLevel"

    def _is_navigation_tool(self, name: object) -> bool:
        return any(tool["name"] == name for tool in self._navigation_tools)

    async def _list_tools(self, ctx: Context, params: Any) -> Json:
        if self._uses_proxy_tools:
            return {"tools": [*proxy_tools.TOOLS, *self._navigation_tools]}
        try:
            offer = client_compat.offer(await self._tools.list())
        except PageError as error:
            if not (isinstance(error, NothingAvailable) or self._navigation_tools):
                raise
            offer = client_compat.Offer(warnings=[str(error)])
        for warning in offer.warnings:
            self._warn_once(warning)
        tools = self._rename_clashes(self._valid_entries(ctx.method, "tools", offer.tools))
        return {"tools": [*tools, *self._navigation_tools]}

    def _rename_clashes(self, tools: list[Json]) -> list[Json]:
        names = {tool["name"] for tool in tools}
        offered = {}
        for name in filter(self._is_navigation_tool, names):
            offered[name] = f"page_{name}"
            while offered[name] in names:
                offered[name] += "_"
            self._warn_once(f"The page's {name} is offered as {offered[name]}, because of --navigation.")
        self._renamed = {alias: name for name, alias in offered.items()}
        return [{**tool, "name": offered.get(tool["name"], tool["name"])} for tool in tools]

    async def _list(self, ctx: Context, params: Any) -> Json:
        key = _LISTS[ctx.method]
        try:
            _, entries = await self._tab.list_entries(ctx.method, key)
        except NothingAvailable:
            entries = []
        return {key: self._valid_entries(ctx.method, key, entries)}

    async def _call_tool(self, ctx: Context, params: Any) -> Json:
        call = partial(proxy_tools.call, self._tools) if self._uses_proxy_tools else self._tools.call

        async def work(params: Json, progress: Progress | None) -> Json:
            try:
                name = params["name"]
                if self._is_navigation_tool(name):
                    return await navigation_tools.call(self._tab, name, params.get("arguments") or {})
                params = {**params, "name": self._renamed.get(name, name)}
                return _validated(ctx.method, await call(params, progress))
            except PageError as error:
                # Clients show the model a result, but often hide a JSON-RPC error from it.
                return client.error_result(str(error))

        return await self._relay.run_request(ctx, work)

    async def _read_resource_or_prompt(self, ctx: Context, params: Any) -> Json:
        async def work(params: Json, progress: Progress | None) -> Json:
            document = await self._tab.document()
            return _validated(
                ctx.method, await document.request(ctx.method, params, progress, is_limited=False)
            )

        return await self._relay.run_request(ctx, work)

    async def _complete(self, ctx: Context, params: Any) -> Json:
        forwarded = {key: value for key, value in (ctx.params or {}).items() if key != "_meta"}
        try:
            return _validated(ctx.method, await (await self._tab.document()).request(ctx.method, forwarded))
        except RequestFailed as error:
            if error.code != jsonrpc.METHOD_NOT_FOUND:
                raise
        return {"completion": {"values": []}}

    async def _set_level(self, ctx: Context, params: types.SetLevelRequestParams) -> Json:
        self._relay.log_level = params.level
        return {}

    async def _subscribe(self, ctx: Context, params: types.SubscribeRequestParams) -> Json:
        others = [uri for uri in self._relay.subscriptions if uri != params.uri]
        self._relay.subscriptions = [*others, params.uri] if ctx.method == "resources/subscribe" else others
        await self._sync_subscriptions()
        return {}

    async def _listen(
        self, ctx: Context, params: types.SubscriptionsListenRequestParams
    ) -> types.SubscriptionsListenResult:
        self._relay.update_client(ctx)
        uris = params.notifications.resource_subscriptions or []
        self._relay.subscriptions += uris
        try:
            if uris:
                await self._sync_subscriptions()
            return await self._listen_handler(ctx, params)
        finally:
            for uri in uris:
                self._relay.subscriptions.remove(uri)

    async def _sync_subscriptions(self) -> None:
        # `document` sends the subscriptions. If it fails, the next document receives them when it loads.
        with suppress(PageError):
            await self._tab.document()

    def _valid_entries(self, method: str, key: str, entries: list[Json]) -> list[Json]:
        """The entries that are valid MCP. A single invalid one would fail the whole list."""
        valid = []
        for entry in entries:
            try:
                _validated(method, {key: [entry]})
                valid.append(entry)
            except PageError as error:
                self._warn_once(f"{entry.get('name')!r} is left out. {error}")
        return valid

    def _warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            log.warning("%s", message)


def _validated(method: str, result: Json) -> Json:
    """The page's result, or `PageError` if it is invalid. The SDK would reject it without saying why."""
    try:
        validate_server_result(method, client.REVISION, result)
    except ValueError as error:
        problem = ": ".join(line.strip() for line in str(error).splitlines()[1:3]).partition(" [type=")[0]
        raise PageError(f"The page's answer to {method} is not valid MCP ({problem}).") from None
    return {key: value for key, value in result.items() if key != "resultType"}
