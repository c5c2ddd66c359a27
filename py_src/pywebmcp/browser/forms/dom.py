"""Reaching an element's real members, whatever the page has put in front of them.

A control named `elements` or `submit` hides that member of its form, and React hides a control's `value`
setter behind its own. Both are passed by going through the prototype.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import js
from pyodide.ffi import create_proxy

from .. import ffi


def get(element: Any, name: str) -> Any:
    return js.Reflect.get(js.Object.getPrototypeOf(element), name, element)


def put(element: Any, name: str, value: str | bool) -> None:
    js.Reflect.set(js.Object.getPrototypeOf(element), name, value, element)


def invoke(element: Any, name: str, *arguments: Any) -> Any:
    return js.Reflect.apply(get(element, name), element, js.Array.of(*arguments))


def attribute(element: Any, name: str) -> str | None:
    value = invoke(element, "getAttribute", name)
    return value if isinstance(value, str) else None


def pluck(items: Any, interface: Any, name: str) -> Any:
    """Return an array of one property of every item, read without a trip into Python for each."""
    getter = js.Reflect.get(js.Object.getOwnPropertyDescriptor(interface.prototype, name), "get")
    return js.Array.from_(items, js.Function.prototype.call.bind(getter))


def dispatch(element: Any, event_type: str) -> None:
    options = ffi.to_js({"bubbles": True, "composed": event_type == "input"})
    element.dispatchEvent(js.Event.new(event_type, options))


@contextmanager
def listening(
    target: Any, event_type: str, listener: Callable[[Any], None], capture: bool = True
) -> Iterator[None]:
    """Hear an event as it is captured, ahead of the listeners further down, or else as it bubbles."""
    proxy = create_proxy(listener)
    invoke(target, "addEventListener", event_type, proxy, capture)
    try:
        yield
    finally:
        invoke(target, "removeEventListener", event_type, proxy, capture)
        proxy.destroy()


Follower = Callable[[Any, Any], None]
"""Takes the receiver and the result of a method's call."""


@cache
def _followers(interface: str, name: str) -> list[Follower]:
    """Wrap a method. That is for good, since the page may go on to wrap the wrapper."""
    followers: list[Follower] = []

    def hear(receiver: Any, result: Any) -> None:
        for follower in followers.copy():
            follower(receiver, result)

    getattr(js, "__pywebmcp").spy(getattr(js, interface).prototype, name, create_proxy(hear))
    return followers


@contextmanager
def after_method(interface: str, name: str, follower: Follower) -> Iterator[None]:
    """Act after each call of one of an interface's methods."""
    _followers(interface, name).append(follower)
    try:
        yield
    finally:
        _followers(interface, name).remove(follower)
