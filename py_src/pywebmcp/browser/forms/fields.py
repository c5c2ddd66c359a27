"""Reads a form's controls into the named fields that a call may fill."""

import re
from dataclasses import dataclass
from typing import Any

import js

from . import dom

TEXT_TYPES = {"text", "search", "email", "url", "tel", "password"}
DATE_TYPES = {"date", "time", "datetime-local", "month", "week"}
_TYPED_KINDS = {"text", "textarea", "number", *DATE_TYPES}
_KINDS = {*_TYPED_KINDS, "hidden", "range", "color", "checkbox", "radio", "select-one", "select-multiple"}
_LABELABLE = "button, input, meter, output, progress, select, textarea"
_SUBMIT_BUTTONS = ":is(button, input[type=submit], input[type=image]):enabled"
_SPACE = r"[^\S\x1c-\x1f\x85\xa0\u202f]+"
_PADDING = re.compile(rf"\A{_SPACE}|{_SPACE}\Z")


@dataclass(frozen=True)
class Field:
    """One parameter: a control, or the radios or checkboxes that share its name.

    `kind` is the control's `type`, with "text" for every type of one-line text and "checkboxes" for a group.
    """

    name: str
    kind: str
    controls: list[Any]

    @property
    def control(self) -> Any:
        return self.controls[0]

    @property
    def required(self) -> bool:
        return any(control.required for control in self.controls)

    @property
    def choices(self) -> list[Any]:
        """The options, radios or checkboxes to choose from."""
        return list(self.control.options) if self.kind.startswith("select") else self.controls


def read_fields(form: Any) -> dict[str, Field]:
    groups: dict[str, list[tuple[str, Any]]] = {}
    for control in dom.get(form, "elements"):
        kind = _kind(control)
        if not control.matches(":disabled") and not (kind in _TYPED_KINDS and control.readOnly):
            groups.setdefault(_trim(control.getAttribute("name") or ""), []).append((kind, control))

    fields = {}
    for name, group in groups.items():
        kinds = {kind for kind, _ in group}
        if len(group) > 1 and kinds == {"checkbox"}:
            kind = "checkboxes"
        elif kinds == {"radio"} or (len(group) == 1 and kinds <= _KINDS):
            kind = group[0][0]
        else:
            continue
        fields[name] = Field(name, kind, [control for _, control in group])
    return fields


def submit_button(form: Any) -> Any:
    """Return the form's first submit button that is enabled, or None."""
    # `form.elements` leaves out image buttons.
    buttons = dom.invoke(form, "getRootNode").querySelectorAll(_SUBMIT_BUTTONS)
    return next((button for button in buttons if submits(button, form)), None)


def submits(element: Any, form: Any) -> bool:
    return bool(
        dom.invoke(element, "matches", _SUBMIT_BUTTONS)
        and element.form == form
        and element.type in ("submit", "image")
    )


def violations(form: Any) -> list[str]:
    """Say, for each field that keeps the form from being submitted, what is wrong with it."""
    messages = {
        control.getAttribute("name") or control.id: getattr(control, "validationMessage", "")
        for control in dom.get(form, "elements")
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


def label(control: Any) -> str:
    return "; ".join(_trim(_own_text(each)) for each in control.labels or ())


def _kind(control: Any) -> str:
    if control.localName not in ("input", "select", "textarea"):
        return ""
    kind: str = control.type
    if kind == "hidden" and not control.getAttribute("toolparamdescription"):
        return ""
    return "text" if kind in TEXT_TYPES else kind


def _group_description(controls: list[Any]) -> str:
    """A group is described by the nearest fieldset that holds all of it."""
    fieldset = controls[0].closest("fieldset")
    while fieldset and not all(fieldset.contains(control) for control in controls):
        fieldset = fieldset.parentElement and dom.invoke(fieldset.parentElement, "closest", "fieldset")
    return (fieldset and fieldset.getAttribute("toolparamdescription")) or ""


def _own_text(node: Any) -> str:
    """The text of a label, without that of the controls in it."""
    if node.nodeType == js.Node.TEXT_NODE:
        return str(node.data)
    if node.nodeType != js.Node.ELEMENT_NODE or node.matches(_LABELABLE):
        return ""
    return "".join(_own_text(child) for child in node.childNodes)


def _trim(text: str) -> str:
    """Strip white space as Chromium does, which keeps the no-break kind."""
    return _PADDING.sub("", text)
