"""Reads a form's controls into the named fields that a call may fill."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias, cast

import js

from . import dom

TEXT_TYPES = {"text", "search", "email", "url", "tel", "password"}
DATE_TYPES = {"date", "time", "datetime-local", "month", "week"}
# The kinds of control to which the `readonly` attribute applies.
_READONLY_KINDS = {"text", "textarea", "number", *DATE_TYPES}
_CHOICE_KINDS = {"checkbox", "radio", "select-one", "select-multiple"}
_KINDS = {*_READONLY_KINDS, *_CHOICE_KINDS, "hidden", "range", "color"}
_OFFERED_OPTIONS = "option:not(:disabled, [hidden], optgroup[hidden] *)"
_LABELABLE = "button, input, meter, output, progress, select, textarea"
_SUBMIT_BUTTONS = ":is(button, input[type=submit], input[type=image]):enabled"
_SPACE = r"[^\S\x1c-\x1f\x85\xa0\u202f]+"
_OUTER_SPACE = re.compile(rf"\A{_SPACE}|{_SPACE}\Z")

Choice: TypeAlias = "js.HTMLOptionElement | js.FormControl"
"""An option, a radio or a checkbox."""


@dataclass(frozen=True)
class Field:
    """One parameter: a control, or the radios or checkboxes that share its name.

    `kind` is the control's `type`, with "text" for every type of one-line text and "checkboxes" for a group.
    """

    name: str
    kind: str
    controls: list[js.FormControl]

    @property
    def control(self) -> js.FormControl:
        return self.controls[0]

    @property
    def required(self) -> bool:
        return any(control.required for control in self.controls)

    @property
    def choices(self) -> list[Choice]:
        """The options, radios or checkboxes that a person can choose from."""
        if self.kind.startswith("select"):
            return cast("list[Choice]", list(self.control.querySelectorAll(_OFFERED_OPTIONS)))
        return list(self.controls)


def read_fields(form: js.HTMLFormElement) -> dict[str, Field]:
    return _group_controls(dom.controls(form))


def read_field_again(form: js.HTMLFormElement, field: Field) -> dict[str, Field]:
    """Read one field without the others. If the page has taken it away, return all the fields."""
    # Names that differ only in the space around them are one field, and cannot be looked up as one.
    spellings = {control.getAttribute("name") or "" for control in field.controls}
    fields = _group_controls(dom.controls_named(form, spellings.pop())) if len(spellings) == 1 else {}
    return fields if field.name in fields else read_fields(form)


def _group_controls(controls: Iterable[js.FormControl]) -> dict[str, Field]:
    groups: dict[str, list[tuple[str, js.FormControl]]] = {}
    for control in controls:
        kind = _kind(control)
        if not control.matches(":disabled") and not (kind in _READONLY_KINDS and control.readOnly):
            groups.setdefault(_trim(control.getAttribute("name") or ""), []).append((kind, control))

    fields = {}
    for name, group in groups.items():
        if any(kind in _CHOICE_KINDS for kind, _ in group):
            # Rails and others add a hidden input of the same name, to send a value when nothing is chosen.
            group = [(kind, control) for kind, control in group if control.type != "hidden"]
        kinds = {kind for kind, _ in group}
        if len(group) > 1 and kinds == {"checkbox"}:
            kind = "checkboxes"
        elif kinds == {"radio"} or (len(group) == 1 and kinds <= _KINDS):
            kind = group[0][0]
        else:
            continue
        fields[name] = Field(name, kind, [control for _, control in group])
    return fields


def submit_button(form: js.HTMLFormElement) -> js.FormControl | None:
    """Return the form's first submit button that is enabled, or None."""
    # `form.elements` leaves out image buttons.
    buttons = dom.root_node(form).querySelectorAll(_SUBMIT_BUTTONS)
    return next(
        (cast("js.FormControl", button) for button in buttons if is_submit_button(button, form)), None
    )


def is_submit_button(element: js.Element, form: js.HTMLFormElement) -> bool:
    if not dom.matches(element, _SUBMIT_BUTTONS):
        return False
    button = cast("js.FormControl", element)
    return button.form == form and button.type in ("submit", "image")


def validation_errors(form: js.HTMLFormElement) -> list[str]:
    """Return a message for each invalid field that keeps the form from being submitted."""
    messages = {
        control.getAttribute("name") or control.id: getattr(control, "validationMessage", "")
        for control in dom.controls(form)
        if control.matches(":invalid:not(fieldset)")
    }
    return [f'The field "{name}" is invalid: {message}' for name, message in messages.items()]


def description(field: Field) -> str:
    if len(field.controls) > 1:
        return _group_description(field.controls)
    control = field.control
    return (
        control.getAttribute("toolparamdescription")
        or label(control)
        or control.getAttribute("aria-description")
        or ""
    )


def label(control: js.FormControl) -> str:
    return "; ".join(_trim(_own_text(each)) for each in control.labels or ())


def _kind(control: js.FormControl) -> str:
    if control.localName not in ("input", "select", "textarea"):
        return ""
    kind = control.type
    if kind == "hidden" and not control.getAttribute("toolparamdescription"):
        return ""
    return "text" if kind in TEXT_TYPES else kind


def _group_description(controls: list[js.FormControl]) -> str:
    """A group is described by the nearest fieldset that contains all of its controls."""
    fieldset = dom.closest(controls[0], "fieldset")
    while fieldset and not all(fieldset.contains(control) for control in controls):
        parent = fieldset.parentElement
        fieldset = dom.closest(parent, "fieldset") if parent else None
    return (fieldset and fieldset.getAttribute("toolparamdescription")) or ""


def _own_text(node: js.Node) -> str:
    """The text of a label, without that of the controls in it."""
    if node.nodeType == js.Node.TEXT_NODE:
        return node.textContent
    if node.nodeType != js.Node.ELEMENT_NODE or cast("js.Element", node).matches(_LABELABLE):
        return ""
    return "".join(_own_text(child) for child in node.childNodes)


def _trim(text: str) -> str:
    """Strip white space as Chromium does: no-break spaces stay."""
    return _OUTER_SPACE.sub("", text)
