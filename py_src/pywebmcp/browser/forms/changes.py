"""Follows the forms of a document and its shadow trees."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TypeAlias

import js
from pyodide.ffi import create_proxy

from .helpers import FormHelpers

Forms: TypeAlias = "Iterable[js.HTMLFormElement]"


def observe_forms(helpers: FormHelpers, on_change: Callable[[Forms, Forms], None]) -> Callable[[], None]:
    """Pass `on_change` the forms that are new or may have changed, and those that are no longer tools.

    The first call, with every form, comes before this returns. Return a function that stops observing.
    """
    proxy = create_proxy(on_change)
    observing = helpers.observeForms(proxy)

    def stop() -> None:
        observing.abort()
        proxy.destroy()

    return stop
