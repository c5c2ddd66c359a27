"""Warns about form-associated custom elements, which have no standard way to be described or filled."""

from __future__ import annotations

import js

from ..console import log_problem
from . import dom


class CustomElementWarnings:
    def __init__(self) -> None:
        self._reported: js.WeakSet[js.Element] = js.WeakSet.new()

    def report(self, form: js.HTMLFormElement) -> None:
        """Warn about each custom element among the form's controls that has had no warning yet."""
        for control in dom.controls(form):
            if "-" not in control.localName or self._reported.has(control):
                continue
            self._reported.add(control)
            log_problem(
                "warn",
                f"{_start_tag(control, control.localName, 'name')} is left out of "
                f"{_start_tag(form, 'form', 'toolname')}, "
                "because a form-associated custom element cannot be filled. "
                "Use a built-in control, or register the tool with registerTool.",
            )


def _start_tag(element: js.Element, tag_name: str, attribute: str) -> str:
    value = dom.get_attribute(element, attribute)
    return f"<{tag_name}>" if value is None else f'<{tag_name} {attribute}="{value}">'
