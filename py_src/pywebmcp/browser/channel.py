"""Carries the protocol's messages over a port. loader/runtime/channel.js is the other end."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from pyodide.ffi import JsBuffer, create_proxy

from .live_objects import Port

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_decode = json.JSONDecoder().raw_decode


def sender(port: Port) -> Callable[[Mapping[str, object]], None]:
    send_to_port = port.send

    def send(message: Mapping[str, object]) -> None:
        fields: dict[str, Any] = dict(message)
        payload = fields.pop("json", None)
        send_to_port(_encode(fields), payload)

    return send


def listen(port: Port, receive: Callable[[Any], None]) -> None:
    def on_message(fields: str, payload: str | JsBuffer | None) -> None:
        message, _ = _decode(fields)
        if payload is not None:
            message["json"] = payload if isinstance(payload, str) else payload.to_bytes().decode()
        receive(message)

    # The loader keeps this proxy for the life of the page.
    port.listen(create_proxy(on_message))
