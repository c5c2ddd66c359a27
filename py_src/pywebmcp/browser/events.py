"""The standard's events about a call."""

from typing import Any, Literal

import js

from . import ffi

_INTERFACES = {"toolactivated": "ToolActivatedEvent", "toolcancel": "ToolCancelEvent"}


def fire(loader: Any, event_type: Literal["toolactivated", "toolcancel"], name: str) -> None:
    """Fire on the context, as the standard does, and on the window, where earlier Chromium did."""
    interface = getattr(loader.interfaces, _INTERFACES[event_type])
    for target in (loader.core(), js.window):
        target.dispatchEvent(interface.new(event_type, ffi.to_js({"toolName": name})))
