"""Typed access to an element's built-in members, even where the page shadows them.

A control named `elements` or `submit` shadows that member of its form, and React shadows a control's `value`
setter with its own. These functions look members up on the prototype, which avoids both.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal, cast

import js
from pyodide.ffi import JsProxy, create_proxy

from ..ffi import to_js


def _get(target: js.EventTarget, name: str) -> Any:
    return js.Reflect.get(js.Object.getPrototypeOf(target), name, target)


def _call(target: js.EventTarget, name: str, *arguments: object) -> Any:
    return js.Reflect.apply(_get(target, name), target, js.Array.of(*arguments))


def set_property(
    element: js.Element, name: Literal["value", "checked", "selected"], value: str | bool
) -> None:
    js.Reflect.set(js.Object.getPrototypeOf(element), name, value, element)


def get_value(control: js.FormControl) -> str:
    return str(_get(control, "value"))


def is_checked(control: js.FormControl) -> bool:
    return bool(_get(control, "checked"))


def get_attribute(element: js.Element, name: str) -> str | None:
    value = _call(element, "getAttribute", name)
    return value if isinstance(value, str) else None


def set_attribute(element: js.Element, name: str, value: str) -> None:
    _call(element, "setAttribute", name, value)


def remove_attribute(element: js.Element, name: str) -> None:
    _call(element, "removeAttribute", name)


def matches(element: js.Element, selector: str) -> bool:
    return bool(_call(element, "matches", selector))


def closest(element: js.Element, selector: str) -> js.Element | None:
    return _call(element, "closest", selector) or None


def root_node(form: js.HTMLFormElement) -> js.DocumentOrShadowRoot:
    return cast("js.DocumentOrShadowRoot", _call(form, "getRootNode"))


def controls(form: js.HTMLFormElement) -> js.Collection[js.FormControl]:
    return cast("js.Collection[js.FormControl]", _get(form, "elements"))


def controls_named(form: js.HTMLFormElement, name: str) -> list[js.FormControl]:
    """Return the controls with this `name` attribute. The browser looks them up, which is much faster."""
    found = _get(form, "elements").namedItem(name)
    if not js.Boolean(found):
        return []
    # It gives one element or a list of them, and matches ids too.
    candidates = [found] if hasattr(found, "localName") else found
    return [control for control in candidates if control.getAttribute("name") == name]


def request_submit(form: js.HTMLFormElement, submitter: js.FormControl | None) -> None:
    _call(form, "requestSubmit", submitter)


def read_all(items: js.Collection[JsProxy], interface: type[js.CSSRule], name: str) -> js.Array[str]:
    """Return one string property of every item. The loop runs in JavaScript, which is much faster."""
    getter = js.Reflect.get(js.Object.getOwnPropertyDescriptor(interface.prototype, name), "get")
    return js.Array.from_(items, js.Function.prototype.call.bind(getter))


def dispatch(element: js.Element, event_type: Literal["input", "change"]) -> None:
    options = to_js({"bubbles": True, "composed": event_type == "input"})
    element.dispatchEvent(element.ownerDocument.defaultView.Event.new(event_type, options))


@contextmanager
def listening(
    target: js.EventTarget, event_type: str, listener: Callable[[js.Event], None], *, capture: bool
) -> Iterator[None]:
    """Keep an event listener attached within the block."""
    proxy = create_proxy(listener)
    _call(target, "addEventListener", event_type, proxy, capture)
    try:
        yield
    finally:
        _call(target, "removeEventListener", event_type, proxy, capture)
        proxy.destroy()
