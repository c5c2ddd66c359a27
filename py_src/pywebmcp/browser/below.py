"""Adapters for what is below the wrapper. Each lists and calls the tools that are not ours."""

import json
import logging
from collections.abc import Callable
from typing import Any

import js
from pyodide.ffi import JsException, to_js

from ..core.call import Call, Json
from ..core.errors import ExecutionError, LimitExceeded
from ..core.limits import encode
from ..core.registry import Entry
from ..core.results import StandardResult
from . import ffi

log = logging.getLogger("pywebmcp.NativeAdapter")

_MEMBERS = ("name", "title", "description", "inputSchema", "outputSchema", "annotations")


class Adapter:
    """As it is, this is for a context of unknown make, which may have `listTools` and `callTool`."""

    def __init__(self, context: Any) -> None:
        self.context = context

    @property
    def may_have_tools(self) -> bool:
        return ffi.has(self.context, "listTools")

    async def tools(self) -> list[Any]:
        return list(await ffi.settled(self.context.listTools()))

    def is_here(self, tool: Any) -> bool:
        """Say whether a tool belongs to this document, and so may be the mirror of one of ours."""
        return not ffi.has(tool, "window") or bool(tool.window == js.window)

    async def call(self, tool: Any, arguments: Any, options: Any) -> Any:
        if not ffi.has(self.context, "callTool"):
            raise ExecutionError(f'The context that owns "{tool.name}" has no way to call it.')
        request = ffi.to_js({"name": tool.name, "arguments": arguments})
        return ffi.from_js(await ffi.settled(self.context.callTool(request)))


class TestingAdapter(Adapter):
    """The earlier native shape, whose tools are reached through `navigator.modelContextTesting`."""

    async def call(self, tool: Any, arguments: Any, options: Any) -> Any:
        return _relayed(await self.context.executeTool(tool.name, encode(arguments, "The call"), options))


class StandardAdapter(Adapter):
    """The browser's `document.modelContext`, or another's polyfill of it."""

    @property
    def may_have_tools(self) -> bool:
        return True

    async def tools(self) -> list[Any]:
        # The standard lists a parent's and siblings' tools too, but those are not this page's to hand out.
        return [
            tool for tool in await self.context.getTools() if self.is_here(tool) or _is_under(tool.window)
        ]

    async def call(self, tool: Any, arguments: Any, options: Any) -> Any:
        text = encode(arguments, "The call")
        given = text if ffi.has(self.context, "__isWebMCPPolyfill") else js.JSON.parse(text)
        return _relayed(await self.context.executeTool(tool, given, options))


class PolyfillAdapter(StandardAdapter):
    """Our own core. Its registry is ours, so only the polyfills of frames can have more."""

    def __init__(self, loader: Any) -> None:
        super().__init__(loader.core())
        self._loader = loader

    @property
    def may_have_tools(self) -> bool:
        return bool(js.window.length)

    async def tools(self) -> list[Any]:
        return [tool for frame in self._loader.framed() for tool in await self._loader.toolsOf(frame)]


def choose(loader: Any) -> Adapter:
    below, testing = ffi.member(loader.page, "below"), ffi.member(loader.page, "testing")
    if below is None:
        return PolyfillAdapter(loader)
    if ffi.has(below, "getTools"):
        return StandardAdapter(below)
    return TestingAdapter(testing) if ffi.has(testing, "listTools") else Adapter(below)


def _is_under(window: Any) -> bool:
    while frame := window.frameElement:
        if (window := frame.ownerDocument.defaultView) == js.window:
            return True
    return False


def _relayed(value: Any) -> Any:
    return StandardResult(value or None) if isinstance(value, str) or not value else ffi.from_js(value)


def _describe(tool: Any) -> Json:
    meta = {name: ffi.from_js(js.Reflect.get(tool, name)) for name in _MEMBERS if ffi.has(tool, name)}
    if isinstance(meta.get("inputSchema"), str):
        meta["inputSchema"] = json.loads(meta["inputSchema"])
    return meta


class Foreign:
    """Follows the tools of an adapter."""

    def __init__(
        self, adapter: Adapter, owns: Callable[[str], bool], show: Callable[[list[Entry]], None]
    ) -> None:
        log.debug("Using %s", type(adapter).__name__)
        self.closed = False
        self._adapter, self._owns, self._show = adapter, owns, show
        self._tools: dict[str, Any] = {}
        self._hidden: set[str] = set()
        self._waiting: list[Callable[[], None]] = []
        self._reading = False

    def refresh(self, then: Callable[[], None] = lambda: None) -> None:
        """Read the list again, and then go on. Those who ask during one reading share the next."""
        if self.closed or not (self._tools or self._adapter.may_have_tools):
            then()
            return
        self._waiting.append(then)
        if not self._reading:
            self._reading = True
            ffi.spawn(self._read())

    async def _read(self) -> None:
        while waiting := self._waiting:
            self._waiting = []
            try:
                self._take(await self._adapter.tools())
            except Exception as error:
                # A frame without the browser's permission is refused, and has only its own tools.
                log.debug("The context below gave no list: %s", error)
            for then in waiting:
                then()
        self._reading = False

    def _take(self, listed: list[Any]) -> None:
        tools, entries = {}, []
        for tool in sorted(listed, key=lambda tool: not self._adapter.is_here(tool)):
            name = tool.name
            if name in tools or self._owns(name):
                if not self._adapter.is_here(tool) and name not in self._hidden:
                    self._hidden.add(name)
                    log.warning('A frame\'s tool "%s" stays off MCP, since another tool has its name.', name)
                continue
            try:
                entries.append(self._entry(name, _describe(tool)))
                tools[name] = tool
            except (JsException, LimitExceeded, ValueError) as error:
                log.debug('Left out "%s": %s', name, error)
        log.debug("The context below has %d tools that are not ours", len(tools))
        self._tools = tools
        if not self.closed:
            self._show(entries)

    def _entry(self, name: str, meta: Json) -> Entry:
        async def run(arguments: Any, call: Call) -> Any:
            controller = js.AbortController.new()
            call.on_cancel(controller.abort)
            try:
                return await self._adapter.call(
                    self._tools[name], arguments, to_js({"signal": controller.signal})
                )
            except JsException as error:
                raise ExecutionError(f'"{name}" failed: {error.message}') from None
            except KeyError:
                raise ExecutionError(f'"{name}" was removed.') from None

        def invoke(callback: str, arguments: Any, call: Call) -> None:
            ffi.finish_with(call, run(arguments, call))

        return Entry("tool", meta, invoke, source="external")
