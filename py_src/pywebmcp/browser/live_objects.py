"""The types of the JavaScript objects that the loader gives Python. All else crosses as messages."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Iterable
from typing import TYPE_CHECKING, Protocol

import js
from pyodide.ffi import JsBuffer, JsProxy

if TYPE_CHECKING:
    from .forms import FormHelpers


class Port(Protocol):
    """Python's end of a channel. A message crosses as two texts: its `json`, and its other fields."""

    def send(self, fields: str, json: str | None) -> None: ...

    def listen(self, receive: Callable[[str, str | JsBuffer | None], None]) -> None: ...


class Bundle(Protocol):
    """Loads the stages of the bundle that are not needed to start."""

    packages: str
    """The path of the index of the site's packages. It is empty if the site has none."""

    def address(self, path: str) -> str: ...

    def load(self, stage: str) -> Awaitable[None]: ...


class ListedTool(Protocol):
    """A tool as a context lists it. Its other members are optional, and are read with `ffi.member`."""

    name: str


class WrappedContext(Protocol):
    """Another `modelContext` or `modelContextTesting`. Check with `ffi.has` that it has a method."""

    def getTools(self) -> object: ...

    def listTools(self) -> object: ...

    def callTool(self, request: JsProxy) -> object: ...

    def executeTool(self, tool: ListedTool | str, input: JsProxy | str, options: JsProxy) -> object: ...


class SdkTransport(Protocol):
    """An MCP SDK's `Transport`. Each method may return a promise."""

    onmessage: Callable[..., None] | None
    onclose: Callable[..., None] | None
    onerror: Callable[..., None] | None

    def start(self) -> object: ...

    def send(self, message: JsProxy) -> object: ...

    def close(self) -> object: ...


class PageObjects(Protocol):
    """`pageObjects` in loader/runtime/index.js. The getters answer for the present installation."""

    def formsToWatch(self) -> FormHelpers | None:
        """Return `None` if the browser reads the document's forms."""

    def findForm(self, document: js.Document, tool: ListedTool) -> js.HTMLFormElement | None: ...

    def polyfill(self) -> WrappedContext | None: ...

    def wrappedContext(self) -> WrappedContext | None: ...

    def wrappedTestingApi(self) -> WrappedContext | None: ...

    def transportFactory(self) -> Callable[[], SdkTransport] | None: ...

    def listFrameTools(self) -> js.Promise[Iterable[ListedTool]]: ...
