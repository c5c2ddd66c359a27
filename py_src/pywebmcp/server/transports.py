"""The tab and iframe transports: who may call, and the envelope that `postMessage` carries."""

import json
import logging

from ..core.options import Options, ServerOptions
from ..core.origins import Allowed
from ..mcp.session import Server, Session
from ..protocol.messages import TransportName
from .environment import Send

log = logging.getLogger("pywebmcp.MCPBridge")


class WindowTransport:
    """Serves one window. The loader has checked the envelope and the source, and this checks the origin."""

    def __init__(
        self,
        name: TransportName,
        server: Server,
        send: Send,
        options: ServerOptions,
        default_allowed: Allowed,
        options_are_valid: bool,
    ) -> None:
        self.session = Session(server, self._post)
        self._name = name
        self._send = send
        self._options = options
        self._allowed = options.allowed or default_allowed
        self._options_are_valid = options_are_valid
        envelope = {"channel": options.channel, "type": "mcp", "direction": "server-to-client"}
        self._envelope_start = json.dumps(envelope).removesuffix("}") + ',"payload":'
        self.target_origin = ""
        """Empty until a client is admitted."""
        self._has_warned = False

    def receive(self, payload: str, origin: str) -> None:
        if self._options_are_valid and origin not in self._allowed:
            self._warn_of_refusal(origin)
            return
        # An opaque origin cannot be addressed. The message still goes to that one window only.
        is_first_message = not self.target_origin
        self.target_origin = "*" if origin == "null" else origin
        if is_first_message and self._options_are_valid:
            self.session.on_change()
        if not self._options_are_valid:
            # The loader has announced a server, so a client would otherwise wait for ever.
            self._post('"mcp-server-stopped"')
        elif payload == '"mcp-check-ready"':
            self._post('"mcp-server-ready"')
        else:
            self.session.receive(payload)

    def close(self, reason: str) -> None:
        self.session.close(reason)

    def _warn_of_refusal(self, origin: str) -> None:
        if not self._has_warned:
            self._has_warned = True
            setting = self._options.setting or "iframeServer.allowedOrigins"
            log.warning("Refused a client at %s. To let it in, name it in %s.", origin, setting)

    def _post(self, payload: str) -> None:
        envelope = f"{self._envelope_start}{payload}}}"
        self._send(
            {"type": "post", "transport": self._name, "targetOrigin": self.target_origin, "json": envelope}
        )


def open_window_transports(
    server: Server, send: Send, options: Options, own_origin: str
) -> dict[TransportName, WindowTransport]:
    """Open both. The loader passes on no message for one that the options turn off."""
    tab, iframe = options.servers["tabServer"], options.servers["iframeServer"]
    anyone = Allowed(frozenset({"*"}))
    # Opaque origins all read "null", and none is the same as another.
    same_origin = Allowed(frozenset({own_origin} - {"null"}))
    are_valid = not options.errors
    log.debug("Serving on %s", ", ".join(each.channel for each in (tab, iframe) if each.enabled))
    return {
        "tab": WindowTransport("tab", server, send, tab, anyone, are_valid),
        "iframe": WindowTransport("iframe", server, send, iframe, same_origin, are_valid),
    }
