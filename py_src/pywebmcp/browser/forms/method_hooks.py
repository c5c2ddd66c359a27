"""Reports calls of a form's methods that fire no event of their own."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal

import js
from pyodide.ffi import create_proxy

from .helpers import FormHelpers


@contextmanager
def after_call(
    helpers: FormHelpers,
    method: Literal["submit", "requestSubmit"],
    listener: Callable[[js.HTMLFormElement], None],
) -> Iterator[None]:
    """Within the block, pass the form to the listener after each call of the method."""
    proxy = create_proxy(listener)
    hook = helpers.afterFormCall(method, proxy)
    try:
        yield
    finally:
        hook.abort()
        proxy.destroy()
