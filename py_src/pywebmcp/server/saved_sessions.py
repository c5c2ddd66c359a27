"""Gives the loader each session's state, and takes it back in the server that replaces a dead one."""

import json

from ..protocol.messages import SessionName
from .environment import Send, Transport
from .transports import WindowTransport


def keep_saved(name: SessionName, transport: Transport, send: Send, saved: str | None) -> None:
    """Restore a transport's session if there is a saved one, and save it at each change."""

    def save() -> None:
        origin = transport.target_origin if isinstance(transport, WindowTransport) else None
        state = {"session": transport.session.save(), "origin": origin}
        send({"type": "session_changed", "transport": name, "json": json.dumps(state)})

    transport.session.on_change = save
    if saved:
        state = json.loads(saved)
        if isinstance(transport, WindowTransport):
            transport.target_origin = state["origin"]
        transport.session.restore(state["session"])
    elif not isinstance(transport, WindowTransport):
        # Its `start` may already have delivered messages.
        save()
