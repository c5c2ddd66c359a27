"""Checks a call's values against a form's fields, and writes them with the events that user input fires."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from functools import partial
from typing import cast

import js

from ...core.errors import ExecutionError
from . import dom
from .fields import Choice, Field
from .schema import parse_number

Write = Callable[[], None]

_BOOLEANS = {"true": True, "1": True, "false": False, "0": False}
_UNTYPABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")
_BLACK = re.compile(r"black|#000|#000000|rgb\([0, ]+\)", re.IGNORECASE)
_OPAQUE_COLOR = re.compile(r"[a-z]+|#\w{3}|#\w{6}|(rgb|hsl)\([^,/]+(,[^,/]+){0,2}\)", re.IGNORECASE)
_EXPECTED = {
    "number": "a number",
    "color": "a colour such as #ff8800",
    "date": "a date such as 2030-01-31",
    "time": "a time such as 09:30",
    "datetime-local": "a date and time such as 2030-01-31T09:30",
    "month": "a month such as 2030-01",
    "week": "a week such as 2030-W05",
}


def plan_writes(fields: dict[str, Field], name: str, value: object) -> list[Write]:
    """Return the writes, one for each control, that give a field its value, or raise `ExecutionError`."""
    field = fields.get(name)
    if field is None:
        known = f"Its fields are {_quote(list(fields))}." if fields else "It has no fields."
        raise ExecutionError(f"The form has no field {_quote(name)} that can be filled. {known}")
    match field.kind:
        case "checkbox":
            return [partial(_set_checked, field.control, _boolean(field, value))]
        case "checkboxes":
            chosen = _chosen_values(field, value)
            return [partial(_set_checked, control, control.value in chosen) for control in field.controls]
        case "radio":
            return [partial(_set_checked, cast("js.FormControl", _choice(field, value)), True)]
        case "select-one":
            return [
                partial(_select_option, field.control, cast("js.HTMLOptionElement", _choice(field, value)))
            ]
        case "select-multiple":
            return [partial(_select_options, field, _chosen_values(field, value))]
        case _:
            return [partial(_set_text, field.control, _text(field, value))]


def _quote(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _invalid_value(field: Field, value: object, expected: str) -> ExecutionError:
    return ExecutionError(f"The field {_quote(field.name)} takes {expected}, not {_quote(value)}.")


def as_text(value: object) -> str | None:
    if isinstance(value, float):
        return js.String(value)
    if isinstance(value, int):
        return json.dumps(value)
    return value if isinstance(value, str) else None


def _text(field: Field, value: object) -> str:
    text = as_text(value)
    if text is None or not _accepts(field, text):
        raise _invalid_value(field, value, _expected(field))
    if field.kind in ("text", "textarea"):
        _check_typing(field, text)
    return text


def _expected(field: Field) -> str:
    if field.kind != "range":
        return _EXPECTED.get(field.kind, "text")
    low, high, step = (
        field.control.getAttribute(name) or default
        for name, default in (("min", "0"), ("max", "100"), ("step", "1"))
    )
    return f"a number from {low} to {high}" + ("" if step == "any" else f" in steps of {step}")


def _accepts(field: Field, text: str) -> bool:
    """Whether the control would keep the value. An input replaces one that it cannot hold."""
    if field.kind in ("textarea", "hidden"):
        return True
    copy = field.control.cloneNode()
    dom.set_property(copy, "value", text)
    kept = dom.get_value(copy)
    if field.kind in ("number", "range"):
        return (number := parse_number(text)) is not None and number == parse_number(kept)
    if field.kind == "color":
        # What is not a colour becomes black, and a colour loses its opacity.
        return bool(_BLACK.fullmatch(text) if kept == "#000000" else _OPAQUE_COLOR.fullmatch(text))
    return bool(kept) or not text


def _check_typing(field: Field, text: str) -> None:
    """Apply the limits that a browser puts on what a person types, and not on what a script writes."""
    name, control = _quote(field.name), field.control
    if field.kind == "text" and ("\n" in text or "\r" in text):
        raise ExecutionError(f"The field {name} takes one line of text, and the value has a line break.")
    if found := _UNTYPABLE.search(text):
        raise ExecutionError(f"The field {name} cannot take the character U+{ord(found[0]):04X}.")
    # A browser counts UTF-16 code units, and one for each line break.
    length = len(text.replace("\r\n", "\n").encode("utf-16-le")) // 2
    if 0 <= control.maxLength < length:
        raise ExecutionError(f"The field {name} takes at most {control.maxLength} characters, not {length}.")
    if 0 < length < control.minLength:
        raise ExecutionError(f"The field {name} takes at least {control.minLength} characters, not {length}.")


def _boolean(field: Field, value: object) -> bool:
    if isinstance(value, int):
        return bool(value)
    if isinstance(value, str) and value.lower() in _BOOLEANS:
        return _BOOLEANS[value.lower()]
    raise _invalid_value(field, value, "true or false")


def _choice(field: Field, value: object) -> Choice:
    text, choices = as_text(value), field.choices
    for choice in choices:
        if choice.value == text:
            return choice
    raise _invalid_value(field, value, f"one of {_quote([choice.value for choice in choices])}")


def _chosen_values(field: Field, value: object) -> set[str | None]:
    allowed = [choice.value for choice in field.choices]
    if isinstance(value, list):
        chosen = {as_text(item) for item in value}
        if len(chosen) == len(value) and chosen <= set(allowed):
            return chosen
    raise _invalid_value(field, value, f"a list of different values out of {_quote(allowed)}")


def _fire_input_and_change(control: js.FormControl) -> None:
    dom.dispatch(control, "input")
    dom.dispatch(control, "change")


def _set_text(control: js.FormControl, text: str) -> None:
    before = dom.get_value(control)
    dom.set_property(control, "value", text)
    if control.type != "hidden" and dom.get_value(control) != before:
        _fire_input_and_change(control)


def _set_checked(control: js.FormControl, checked: bool) -> None:
    if dom.is_checked(control) == checked:
        dom.dispatch(control, "change")
    elif hasattr(control, "_valueTracker"):
        # React adds this property. It detects a change to a checkbox or radio only from `click`.
        control.click()
    else:
        dom.set_property(control, "checked", checked)
        _fire_input_and_change(control)


def _select_option(select: js.FormControl, option: js.HTMLOptionElement) -> None:
    if not option.selected:
        dom.set_property(option, "selected", True)
        _fire_input_and_change(select)


def _select_options(field: Field, chosen: set[str | None]) -> None:
    options = cast("list[js.HTMLOptionElement]", field.choices)
    changed = [option for option in options if option.selected != (option.value in chosen)]
    for option in changed:
        dom.set_property(option, "selected", not option.selected)
    if changed:
        _fire_input_and_change(field.control)
