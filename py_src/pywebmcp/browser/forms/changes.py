"""Notices changes to the document and to its shadow trees, and finds the forms again after each."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import js
from pyodide.ffi import create_proxy

from .. import ffi
from . import dom

# Only what a form's tool is read from, so that a page that animates `style` or `class` costs nothing.
_ATTRIBUTES = (
    "toolname tooltitle tooldescription toolautosubmit toolparamdescription aria-description "
    "name type value label required disabled readonly multiple min max step pattern form for id"
)
_WATCHED = {"subtree": True, "childList": True, "characterData": True, "attributeFilter": _ATTRIBUTES.split()}


def follow(loader: Any, update: Callable[[Any], None]) -> Callable[[], None]:
    """Give `update` the forms now and after each change, and return what ends that."""
    options = ffi.to_js(_WATCHED)
    observed = js.Set.new()

    def look(*_records: Any) -> None:
        nonlocal observed
        trees = js.Array.of(js.document)
        forms = loader.findForms(js.document, trees)
        observed, before = js.Set.new(trees), observed
        for tree in observed.difference(before):
            observer.observe(tree, options)
        update(forms)

    proxy = create_proxy(look)
    observer = js.MutationObserver.new(proxy)
    undo = ExitStack()
    undo.callback(proxy.destroy)
    undo.callback(observer.disconnect)
    # Giving an element a shadow tree is no mutation.
    undo.enter_context(
        dom.after_method("Element", "attachShadow", lambda _, tree: observer.observe(tree, options))
    )
    look()
    return undo.close
