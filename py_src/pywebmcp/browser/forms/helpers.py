"""The types of what forms need from the rest of the runtime."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, Protocol, TypeAlias

import js
from pyodide.ffi import JsCallable, JsProxy

FireEvent = Callable[[Literal["toolactivated", "toolcancel"], str], None]
"""Fires one of the standard's events, given its type and the tool's name."""

Responses: TypeAlias = "js.Array[js.Promise[js.Array[js.PromiseSettledResult]]]"
"""`Promise.allSettled([response])` for each time that the page called `respondWith(response)`."""


class FormHelpers(Protocol):
    """The exports of loader/forms.js and loader/selectors.js."""

    @property
    def agentSubmissions(self) -> js.WeakMap[js.Event, Responses]:
        """The submit events that an agent caused. `agentInvoked` and `respondWith` read this."""

    def findForms(
        self, tree: js.DocumentOrShadowRoot, shadowTrees: js.Array[js.DocumentOrShadowRoot], /
    ) -> js.Array[js.HTMLFormElement]:
        """Return the tool forms in a tree and its shadow trees, and append those trees to `shadowTrees`."""

    def rewritePseudoClasses(self, css: str, /) -> str:
        """Replace the two pseudo-classes with attribute selectors."""

    def afterCall(self, prototype: JsProxy, name: str, listener: JsCallable[..., None], /) -> None:
        """Wrap a method, so that the listener gets the receiver and the result of each call."""
