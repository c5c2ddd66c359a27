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

from pywebmcp.core.version import VERSION
from pywebmcp.host import client
from pywebmcp.host.bridge import addresses, client_compat, fixed
from pywebmcp.host.bridge.document import Progress
from pywebmcp.host.bridge.relay import Context, Relay
from pywebmcp.host.bridge.tab import NothingOffered, Settings, Tab, open_tab
from pywebmcp.host.bridge.tools import PageTools
from pywebmcp.host.client import Json, PageError, RequestFailed

log = logging.getLogger("pywebmcp")

Handler = Callable[[Context, Any], Awaitable[Json]]

_RESOURCE_NOT_FOUND = -32002
_LISTS = {
    "resources/list": "resources",
    "resources/templates/list": "resourceTemplates",
    "prompts/list": "prompts",
}
# A page may change at any moment, and shows what its user may see.
_CACHE_HINTS = {"ttlMs": 0, "cacheScope": "private"}


async def serve(settings: Settings, *, fixed_tools: bool) -> None:
    """Serves until stdin closes. The handshake does not wait for the browser."""
    relay = Relay(announces_tools=not fixed_tools)
    async with stdio_server() as (reader, writer), open_tab(settings, relay) as tab:
        # The rest of the address may hold a secret, which the model has no use for.
        site = addresses.origin_of(settings.url).replace("file:", "a local file")
        server = Server("pywebmcp", version=VERSION, instructions=f"These tools act on a web page: {site}.")
        _Handlers(tab, relay, fixed_tools).add_to(server)
        changes = NotificationOptions(
            prompts_changed=True, resources_changed=True, tools_changed=not fixed_tools
        )
        await server.run(reader, writer, server.create_initialization_options(changes))


class _Handlers:
    def __init__(self, tab: Tab, relay: Relay, fixed_tools: bool) -> None:
        self._tab = tab
        self._tools = PageTools(tab)
        self._relay = relay
        self._is_fixed = fixed_tools
        self._listen = ListenHandler(relay.bus)
        self._warned: set[str] = set()

    def add_to(self, server: Server[Any]) -> None:
        table: dict[str, tuple[Any, Handler]] = {
            "tools/list": (types.PaginatedRequestParams, self._list_tools),
            **dict.fromkeys(_LISTS, (types.PaginatedRequestParams, self._list)),
            "tools/call": (types.CallToolRequestParams, self._call),
            "resources/read": (types.ReadResourceRequestParams, self._get),
            "prompts/get": (types.GetPromptRequestParams, self._get),
            "completion/complete": (types.CompleteRequestParams, self._complete),
            "logging/setLevel": (types.SetLevelRequestParams, self._set_level),
            "resources/subscribe": (types.SubscribeRequestParams, self._subscribe),
            "resources/unsubscribe": (types.UnsubscribeRequestParams, self._subscribe),
        }
        for method, (params_type, handler) in table.items():
            server.add_request_handler(method, params_type, partial(self._handle, handler))
        server.add_request_handler(
            "subscriptions/listen", types.SubscriptionsListenRequestParams, self._stream
        )

    async def _handle(self, handler: Handler, ctx: Context, params: Any) -> Json:
        self._relay.meet(ctx)
        is_modern = ctx.protocol_version in MODERN_PROTOCOL_VERSIONS
        try:
            result = await handler(ctx, params)
        except PageError as error:
            raise MCPError(types.INTERNAL_ERROR, str(error)) from None
        except RequestFailed as error:
            code = types.INVALID_PARAMS if is_modern and error.code == _RESOURCE_NOT_FOUND else error.code
            raise MCPError(code, error.message, error.data) from None
        if not is_modern or result.get("resultType") == "input_required":
            return result
        is_cacheable = ctx.method.endswith(("/list", "/read"))
        return {**result, "resultType": "complete", **(_CACHE_HINTS if is_cacheable else {})}

    async def _list_tools(self, ctx: Context, params: Any) -> Json:
        if self._is_fixed:
            return {"tools": fixed.TOOLS}
        try:
            offer = client_compat.offer(await self._tools.list())
        except NothingOffered as error:
            offer = client_compat.Offer(warnings=[str(error)])
        for warning in offer.warnings:
            self._warn(warning)
        return {"tools": self._sound(ctx.method, "tools", offer.tools)}

    async def _list(self, ctx: Context, params: Any) -> Json:
        key = _LISTS[ctx.method]
        try:
            _, entries = await self._tab.entries(ctx.method, key)
        except NothingOffered:
            entries = []
        return {key: self._sound(ctx.method, key, entries)}

    async def _call(self, ctx: Context, params: Any) -> Json:
        call = partial(fixed.call, self._tools) if self._is_fixed else self._tools.call

        async def work(params: Json, progress: Progress | None) -> Json:
            try:
                return _checked(ctx.method, await call(params, progress))
            except PageError as error:
                # The model sees a result, and often not an error.
                return client.error_result(str(error))

        return await self._relay.carry(ctx, work)

    async def _get(self, ctx: Context, params: Any) -> Json:
        async def work(params: Json, progress: Progress | None) -> Json:
            document = await self._tab.document()
            return _checked(ctx.method, await document.request(ctx.method, params, progress))

        return await self._relay.carry(ctx, work)

    async def _complete(self, ctx: Context, params: Any) -> Json:
        question = {key: value for key, value in (ctx.params or {}).items() if key != "_meta"}
        try:
            return _checked(ctx.method, await (await self._tab.document()).query(ctx.method, question))
        except RequestFailed as error:
            if error.code != types.METHOD_NOT_FOUND:
                raise
        return {"completion": {"values": []}}

    async def _set_level(self, ctx: Context, params: types.SetLevelRequestParams) -> Json:
        self._relay.level = params.level
        return {}

    async def _subscribe(self, ctx: Context, params: types.SubscribeRequestParams) -> Json:
        others = [uri for uri in self._relay.subscriptions if uri != params.uri]
        self._relay.subscriptions = [*others, params.uri] if ctx.method == "resources/subscribe" else others
        await self._tell_page()
        return {}

    async def _stream(
        self, ctx: Context, params: types.SubscriptionsListenRequestParams
    ) -> types.SubscriptionsListenResult:
        self._relay.meet(ctx)
        uris = params.notifications.resource_subscriptions or []
        self._relay.subscriptions += uris
        try:
            if uris:
                await self._tell_page()
            return await self._listen(ctx, params)
        finally:
            for uri in uris:
                self._relay.subscriptions.remove(uri)

    async def _tell_page(self) -> None:
        # A subscription outlives any one document: each new one is told as it comes.
        with suppress(PageError):
            await self._tab.document()

    def _sound(self, method: str, key: str, entries: list[Json]) -> list[Json]:
        """The entries that are MCP, as one that is not would fail the whole list."""
        sound = []
        for entry in entries:
            try:
                _checked(method, {key: [entry]})
                sound.append(entry)
            except PageError as error:
                self._warn(f"{entry.get('name')!r} is left out. {error}")
        return sound

    def _warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            log.warning("%s", message)


def _checked(method: str, result: Json) -> Json:
    """The page's result, if it is MCP. The SDK would refuse it otherwise, and not say why."""
    try:
        validate_server_result(method, client.REVISION, result)
    except ValueError as error:
        problem = ": ".join(line.strip() for line in str(error).splitlines()[1:3]).partition(" [type=")[0]
        raise PageError(f"The page's answer to {method} is not valid MCP ({problem}).") from None
    return {key: value for key, value in result.items() if key != "resultType"}
