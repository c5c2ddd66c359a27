"""What forms use of the loader's JavaScript."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol, TypeAlias

import js
from pyodide.ffi import JsCallable, create_proxy

Responses: TypeAlias = "js.Array[js.Promise[js.Array[js.PromiseSettledResult]]]"
"""`Promise.allSettled([response])` for each time that the page called `respondWith(response)`."""


class FormHelpers(Protocol):
    """From loader/forms/helpers.js."""

    def markAgentSubmission(self, event: js.Event, /) -> Responses:
        """Make a submit event's `agentInvoked` true, and return the list that its `respondWith` adds to."""

    def observeForms(self, on_change: JsCallable[..., None], /) -> js.AbortController:
        """Pass the tool forms that may have changed, and those that are gone, now and after each change."""

    def rewritePseudoClasses(self, css: str, /) -> str:
        """Replace the two pseudo-classes with attribute selectors."""

    def afterFormCall(self, name: str, listener: JsCallable[..., None], /) -> js.AbortController:
        """Pass the form to the listener after each call of one of a form's methods."""


@contextmanager
def subscribed(
    subscribe: Callable[[JsCallable[..., None]], js.AbortController], listener: Callable[..., None]
) -> Iterator[None]:
    """Keep a listener subscribed to `observeForms` or `afterFormCall` within the block."""
    proxy = create_proxy(listener)
    subscription = subscribe(proxy)
    try:
        yield
    finally:
        subscription.abort()
        proxy.destroy()
