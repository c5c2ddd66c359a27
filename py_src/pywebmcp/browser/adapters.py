"""Adapters that list and call the tools of each kind of wrapped context, and of the page's frames."""

import json
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Any

import js
from pyodide.ffi import JsException, JsProxy, to_js

from ..core.call import Call, Json
from ..core.errors import AuthorError, ExecutionError
from ..core.limits import decode, encode_exact
from ..core.results import StandardResult, TextOnly
from ..core.tasks import finish_with
from ..server.environment import ExternalTool
from . import ffi
from .forms import native
from .live_objects import ListedTool, PageObjects, WrappedContext

_DESCRIPTOR_MEMBERS = ("name", "title", "description", "inputSchema", "outputSchema", "annotations")


class Adapter:
    """This base class is for an unrecognised context, which may have `listTools` and `callTool`."""

    def __init__(self, context: WrappedContext, page: PageObjects) -> None:
        self._context = context
        self._page = page

    @property
    def may_have_tools(self) -> bool:
        return ffi.has(self._context, "listTools")

    async def list_tools(self) -> list[ExternalTool]:
        return [
            ExternalTool(
                tool.name, self._is_own(tool), partial(self._describe, tool), partial(self._start_call, tool)
            )
            for tool in await self._list()
        ]

    def _is_own(self, tool: ListedTool) -> bool:
        """Whether a tool is this document's. `listTools` has no others."""
        return True

    async def _list(self) -> Iterable[ListedTool]:
        return list(await ffi.resolve(self._context.listTools()))

    def _form(self, tool: ListedTool) -> js.HTMLFormElement | None:
        """Return the form that a tool stands for, if its calls do not reach our own forms' code."""
        owner = _owner(tool)
        return self._page.findForm(js.document if owner is None else owner.document, tool)

    def _describe(self, tool: ListedTool) -> Json:
        descriptor = _describe(tool)
        if form := self._form(tool):
            descriptor["inputSchema"] = native.complete_schema(form, descriptor.get("inputSchema", {}))
        return descriptor

    def _start_call(self, tool: ListedTool, arguments: Any, call: Call) -> None:
        controller = js.AbortController.new()
        call.on_cancel(controller.abort)

        async def run() -> Any:
            given = arguments
            if form := self._form(tool):
                given = native.prepare_call(form, _describe(tool).get("inputSchema", {}), arguments)
            try:
                return await self._call(tool, given, to_js({"signal": controller.signal}))
            except JsException as error:
                raise ExecutionError(f'"{tool.name}" failed: {error.message}') from None

        finish_with(call, run())

    async def _call(self, tool: ListedTool, arguments: Any, options: JsProxy) -> Any:
        if not ffi.has(self._context, "callTool"):
            raise ExecutionError(f'The context that owns "{tool.name}" has no way to call it.')
        request = ffi.to_js({"name": tool.name, "arguments": arguments})
        return ffi.from_js(await ffi.resolve(self._context.callTool(request)))


class TestingAdapter(Adapter):
    """The earlier native API, whose tools are reached through `navigator.modelContextTesting`."""

    async def _call(self, tool: ListedTool, arguments: Any, options: JsProxy) -> Any:
        result = await _read_result(
            self._context.executeTool(tool.name, encode_exact(arguments, "The call"), options)
        )
        # This API gives `null` for any tool that navigates, and not only for a form.
        if result == StandardResult(None) and not self._form(tool):
            return TextOnly("The tool gave no result, and the page may be navigating. List the tools again.")
        return result


class StandardAdapter(Adapter):
    """The browser's `document.modelContext`, or another polyfill of it."""

    @property
    def may_have_tools(self) -> bool:
        return True

    def _is_own(self, tool: ListedTool) -> bool:
        return _owner(tool) == js.window

    async def _list(self) -> Iterable[ListedTool]:
        # The standard also lists the tools of the parent and of siblings, which this page must not serve.
        tools = await ffi.resolve(self._context.getTools())
        return [tool for tool in tools if self._is_own(tool) or _is_descendant(_owner(tool))]

    async def _call(self, tool: ListedTool, arguments: Any, options: JsProxy) -> Any:
        if not ffi.has(self._context, "executeTool"):
            return await super()._call(tool, arguments, options)
        text = encode_exact(arguments, "The call")
        tool_input = text if ffi.has(self._context, "takesJsonText") else js.JSON.parse(text)
        result = await _read_result(self._context.executeTool(tool, tool_input, options))
        # The draft dropped `window`, and began to write every result as JSON, strings included.
        return result if ffi.has(tool, "window") else _unquoted(result)


class PolyfillAdapter(StandardAdapter):
    """Our own polyfill. It shares the loader's registrations, so only frames can have other tools."""

    @property
    def may_have_tools(self) -> bool:
        return js.window.length > 0

    async def _list(self) -> Iterable[ListedTool]:
        return await self._page.listFrameTools()

    def _form(self, tool: ListedTool) -> None:
        return None


def choose_adapter(page: PageObjects) -> Adapter:
    context, testing = page.wrappedContext(), page.wrappedTestingApi()
    if context is None:
        polyfill = page.polyfill()
        assert polyfill is not None, "With no context to wrap, the loader installs the polyfill."
        return PolyfillAdapter(polyfill, page)
    if ffi.has(context, "getTools"):
        return StandardAdapter(context, page)
    if testing is not None and ffi.has(testing, "listTools"):
        return TestingAdapter(testing, page)
    return Adapter(context, page)


def _owner(tool: ListedTool) -> js.Window | None:
    """Return the window of a tool from `getTools`, or `None` if it does not say."""
    return next((ffi.member(tool, name) for name in ("source", "window") if ffi.has(tool, name)), None)


def _is_descendant(window: js.Window | None) -> bool:
    while window is not None and ffi.has(window, "frameElement"):
        window = window.parent
        if window == js.window:
            return True
    return False


def _unquoted(result: Any) -> Any:
    if isinstance(result, StandardResult) and result.text and result.text.startswith('"'):
        with suppress(ValueError):
            return TextOnly(decode(result.text, "The result"))
    return result


def _describe(tool: ListedTool) -> Json:
    try:
        members = {
            name: ffi.from_js(ffi.member(tool, name)) for name in _DESCRIPTOR_MEMBERS if ffi.has(tool, name)
        }
        if isinstance(members.get("inputSchema"), str):
            members["inputSchema"] = json.loads(members["inputSchema"])
    except (JsException, ValueError) as error:
        raise AuthorError(f"its descriptor is not JSON: {error}") from None
    return members


async def _read_result(result: object) -> Any:
    value = await ffi.resolve(result)
    if value is None:
        return TextOnly("undefined")
    result = value if isinstance(value, str) else ffi.from_js(value)
    return StandardResult(result) if isinstance(result, str | None) else result
