"""The tab and iframe transports, which are `postMessage`, and the author's own."""

import json
import logging
from collections.abc import Callable
from functools import partial
from typing import Any

import js
from pyodide.ffi import JsException, create_proxy, to_js

from ..core.options import Options, ServerOptions
from ..core.origins import Allowed
from ..mcp.session import Server, Session
from . import ffi

log = logging.getLogger("pywebmcp.MCPBridge")

TAB, IFRAME = 0, 1
"""The loader's numbers for the two servers."""


class WindowTransport:
    """Serves one window. The loader has checked the envelope and the source; the origin is judged here."""

    def __init__(self, server: Server, post: Any, options: ServerOptions, default: Allowed) -> None:
        self.session = Session(server, self._send)
        self.broken = False
        """The options cannot be read, so nobody is served."""
        self._options = options
        self._allowed = options.allowed or default
        self._post = post
        self._deliver: Callable[[str, str], None] = post
        """The loader posts in a microtask, which is too late for a page or a server that is ending."""
        envelope = {"channel": options.channel, "type": "mcp", "direction": "server-to-client"}
        self._opening = json.dumps(envelope)[:-1] + ',"payload":'
        self._origin = ""
        self._warned = False

    def hear(self, text: str, origin: str) -> None:
        if not self.broken and origin not in self._allowed:
            if not self._warned:
                self._warned = True
                setting = self._options.setting or "iframeServer.allowedOrigins"
                log.warning("Refused a client at %s. To let it in, name it in %s.", origin, setting)
            return
        # An opaque origin cannot be addressed. The window is still the only one that is posted to.
        self._origin = "*" if origin == "null" else origin
        if self.broken:
            # The loader has said that we are ready, so the client would wait for ever.
            self._send('"mcp-server-stopped"')
        elif text == '"mcp-check-ready"':
            self._send('"mcp-server-ready"')
        else:
            self.session.receive(text)

    def _send(self, text: str) -> None:
        self._deliver(f"{self._opening}{text}}}", self._origin)

    def _post_now(self, text: str, origin: str) -> None:
        self._post(text, origin, True)

    def _post_while_leaving(self, text: str, origin: str) -> None:
        self._post_now(text, origin)

    def interrupt(self, reason: str) -> None:
        self._deliver = self._post_while_leaving
        self.session.interrupt(reason)
        self._deliver = self._post

    def close(self, reason: str) -> None:
        self._deliver = self._post_now
        self.session.close(reason)


class TabTransport(WindowTransport):
    def _post_while_leaving(self, text: str, origin: str) -> None:
        """A page that is going away gets no more tasks, so its own listeners are told at once."""
        details = to_js({"data": js.JSON.parse(text), "origin": js.origin, "source": js.window})
        js.dispatchEvent(js.MessageEvent.new("message", details))


class CustomTransport:
    """Serves over what `transport.create` gives: an MCP SDK's `Transport`."""

    def __init__(self, server: Server, transport: Any) -> None:
        self.session = Session(server, lambda text: self._call("send", js.JSON.parse(text)))
        self._transport = transport
        self._open = True
        self._proxies: dict[str, Any] = {
            "onmessage": create_proxy(self._hear),
            "onclose": create_proxy(self._closed),
            "onerror": create_proxy(lambda error: log.error("The custom transport failed: %s", error)),
        }
        for name, proxy in self._proxies.items():
            setattr(transport, name, proxy)
        self._call("start")

    def _hear(self, message: Any, *extra: Any) -> None:
        self.session.receive(js.JSON.stringify(message) or "null")

    def _closed(self, *extra: Any) -> None:
        self._open = False
        self.session.close("The transport closed.")

    def _call(self, method: str, *arguments: Any) -> None:
        async def watch(result: Any) -> None:
            try:
                await ffi.settled(result)
            except JsException as error:
                log.error("The custom transport's %s() failed: %s", method, error)

        try:
            if self._open:
                ffi.spawn(watch(getattr(self._transport, method)(*arguments)))
        except (JsException, AttributeError) as error:
            log.error("The custom transport's %s() failed: %s", method, error)

    def interrupt(self, reason: str) -> None:
        self.session.interrupt(reason)

    def close(self, reason: str) -> None:
        self.session.close(reason)
        self._call("close")
        self._open = False
        for name, proxy in self._proxies.items():
            setattr(self._transport, name, None)
            proxy.destroy()


Transport = WindowTransport | CustomTransport


def open_all(server: Server, options: Options, loader: Any) -> dict[int, Transport]:
    """Open the transports that the options ask for, by the loader's numbers."""
    if (create := loader.page.options.create) is not None:
        try:
            return {} if options.errors else {-1: CustomTransport(server, create())}
        except (JsException, AttributeError) as error:
            log.error("transport.create gave no transport: %s", error)
            return {}
    tab, iframe = options.servers.values()
    # Opaque origins all read "null", and none is the same as another.
    own = Allowed(frozenset({js.origin} - {"null"}))
    transports = {
        TAB: TabTransport(server, partial(loader.post, TAB), tab, Allowed(frozenset("*"))),
        # The loader posts, since the FFI probes what it is given, and a window of another origin throws.
        IFRAME: WindowTransport(server, partial(loader.post, IFRAME), iframe, own),
    }
    for transport in transports.values():
        transport.broken = bool(options.errors)
    log.debug("Serving on %s", ", ".join(s.channel for s in (tab, iframe) if s.enabled))
    return dict(transports)
