"""Serves over the MCP SDK `Transport` that the author's `transport.create` returns."""

import logging
from collections.abc import Callable

import js
from pyodide.ffi import JsException, create_proxy

from ..core.tasks import spawn
from ..mcp.session import Server, Session
from . import ffi
from .live_objects import SdkTransport

log = logging.getLogger("pywebmcp.MCPBridge")


class CustomTransport:
    def __init__(self, server: Server, transport: SdkTransport) -> None:
        self.session = Session(server, self._send)
        self._transport = transport
        self._is_open = True
        self._on_message = transport.onmessage = create_proxy(self._receive)
        self._on_close = transport.onclose = create_proxy(self._closed_by_peer)
        self._on_error = transport.onerror = create_proxy(_log_error)
        self._call("start", lambda: transport.start())

    def close(self, reason: str) -> None:
        self.session.close(reason)
        self._call("close", lambda: self._transport.close())
        self._is_open = False
        self._transport.onmessage = self._transport.onclose = self._transport.onerror = None
        self._on_message.destroy()
        self._on_close.destroy()
        self._on_error.destroy()

    def _send(self, text: str) -> None:
        self._call("send", lambda: self._transport.send(js.JSON.parse(text)))

    def _receive(self, message: object, *_extra: object) -> None:
        self.session.receive(js.JSON.stringify(message) or "null")

    def _closed_by_peer(self, *_extra: object) -> None:
        self._is_open = False
        self.session.close("The transport closed.")

    def _call(self, name: str, call_method: Callable[[], object]) -> None:
        """Call one of the transport's methods, and log if it is missing, throws or rejects."""

        async def watch(result: object) -> None:
            try:
                await ffi.resolve(result)
            except JsException as error:
                log.error("The custom transport's %s() failed: %s", name, error)

        try:
            if self._is_open:
                spawn(watch(call_method()))
        except (JsException, AttributeError) as error:
            log.error("The custom transport's %s() failed: %s", name, error)


def _log_error(error: object) -> None:
    log.error("The custom transport failed: %s", error)
