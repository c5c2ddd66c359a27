"""Observes the document and its shadow trees, and finds the forms again after each change."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterable
from contextlib import ExitStack

import js
from pyodide.ffi import create_proxy

from ..ffi import to_js
from .helpers import FormHelpers
from .method_hooks import after_call

# Only attributes that define a tool, so that a page that animates `style` or `class` costs nothing.
_ATTRIBUTES = (
    "toolname tooltitle tooldescription toolautosubmit toolparamdescription aria-description "
    "name type value label required disabled readonly multiple min max step pattern form for id"
)
_OBSERVER_OPTIONS = {
    "subtree": True,
    "childList": True,
    "characterData": True,
    "attributeFilter": _ATTRIBUTES.split(),
}


def observe_forms(
    helpers: FormHelpers, on_change: Callable[[Iterable[js.HTMLFormElement]], None]
) -> Callable[[], None]:
    """Pass the forms to `on_change` now and after each change. Return a function that stops observing."""
    options = to_js(_OBSERVER_OPTIONS)
    observed: js.Set[js.DocumentOrShadowRoot] = js.Set.new()
    scheduled_scan: asyncio.Handle | None = None

    def scan(*_records: object) -> None:
        nonlocal observed
        trees: js.Array[js.DocumentOrShadowRoot] = js.Array.of(js.document)
        forms = helpers.findForms(js.document, trees)
        observed, previous = js.Set.new(trees), observed
        for tree in observed.difference(previous):
            observer.observe(tree, options)
        on_change(forms)

    def on_attach_shadow(_host: js.Element, tree: js.ShadowRoot) -> None:
        observer.observe(tree, options)

    def cancel_scheduled_scan() -> None:
        if scheduled_scan:
            scheduled_scan.cancel()

    def on_define(_registry: object, _result: object) -> None:
        # A library defines many elements in a row, and one scan covers them all.
        nonlocal scheduled_scan
        cancel_scheduled_scan()
        scheduled_scan = asyncio.get_event_loop().call_soon(scan)

    proxy = create_proxy(scan)
    observer = js.MutationObserver.new(proxy)
    cleanup = ExitStack()
    cleanup.callback(proxy.destroy)
    cleanup.callback(observer.disconnect)
    cleanup.callback(cancel_scheduled_scan)
    # A MutationObserver does not report that an element got a shadow tree, or a definition.
    cleanup.enter_context(after_call(helpers, "CustomElementRegistry", "define", on_define))
    cleanup.enter_context(after_call(helpers, "Element", "attachShadow", on_attach_shadow))
    scan()
    return cleanup.close
