"""Reports calls of the DOM methods that fire no event of their own."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

import js
from pyodide.ffi import create_proxy

from .helpers import FormHelpers

Interface = Literal["CustomElementRegistry", "Element", "HTMLFormElement"]
CallListener = Callable[[Any, Any], None]
"""Takes the receiver and the result of a call, whose types depend on the method."""

# A method is wrapped once and never unwrapped, because the page may have wrapped the wrapper since.
_listeners: dict[tuple[Interface, str], list[CallListener]] = {}


@contextmanager
def after_call(
    helpers: FormHelpers, interface: Interface, method: str, listener: CallListener
) -> Iterator[None]:
    """Within the block, call the listener after each call of an interface's method."""
    if (interface, method) not in _listeners:
        _listeners[interface, method] = _wrap(helpers, interface, method)
    listeners = _listeners[interface, method]
    listeners.append(listener)
    try:
        yield
    finally:
        listeners.remove(listener)


def _wrap(helpers: FormHelpers, interface: Interface, method: str) -> list[CallListener]:
    listeners: list[CallListener] = []

    def notify(receiver: object, result: object) -> None:
        for listener in listeners.copy():
            listener(receiver, result)

    helpers.afterCall(getattr(js, interface).prototype, method, create_proxy(notify))
    return listeners
