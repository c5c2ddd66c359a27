"""Checks a call's values against a form's fields, and writes them so that the page notices."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

import js

from ...core.errors import ExecutionError
from . import dom
from .fields import Field
from .schema import parse_number

Write = Callable[[], None]

_BOOLEANS = {"true": True, "1": True, "false": False, "0": False}
_EXPECTED = {
    "number": "a number",
    "range": "a number",
    "color": "a colour such as #ff8800",
    "date": "a date such as 2030-01-31",
    "time": "a time such as 09:30",
    "datetime-local": "a date and time such as 2030-01-31T09:30",
    "month": "a month such as 2030-01",
    "week": "a week such as 2030-W05",
}


def prepare(fields: dict[str, Field], name: str, value: Any) -> list[Write]:
    """Return the writes, one for each control, that give a field its value, or raise `ExecutionError`."""
    field = fields.get(name)
    if field is None:
        known = f"Its fields are {_quote(list(fields))}." if fields else "It has no fields."
        raise ExecutionError(f"The form has no field {_quote(name)} that can be filled. {known}")
    match field.kind:
        case "checkbox":
            return [partial(_check, field.control, _boolean(field, value))]
        case "checkboxes":
            chosen = _chosen(field, value)
            return [partial(_check, control, control.value in chosen) for control in field.controls]
        case "radio":
            return [partial(_check, _choice(field, value), True)]
        case "select-one":
            return [partial(_select, field.control, _choice(field, value))]
        case "select-multiple":
            return [partial(_select_all, field.control, _chosen(field, value))]
        case _:
            return [partial(_type, field.control, _typed(field, value))]


def _quote(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _refusal(field: Field, value: Any, expected: str) -> ExecutionError:
    return ExecutionError(f"The field {_quote(field.name)} takes {expected}, not {_quote(value)}.")


def _as_text(value: Any) -> str | None:
    if isinstance(value, float):
        return str(js.String(value))
    if isinstance(value, int):
        return json.dumps(value)
    return value if isinstance(value, str) else None


def _typed(field: Field, value: Any) -> str:
    text = _as_text(value)
    if text is None or not _accepts(field, text):
        raise _refusal(field, value, _EXPECTED.get(field.kind, "text"))
    return text


def _accepts(field: Field, text: str) -> bool:
    if field.kind in ("number", "range"):
        return parse_number(text) is not None
    if field.kind == "color":
        return bool(js.CSS.supports("color", text))
    if field.kind == "textarea" or not text:
        return True
    # An input empties itself of what its type cannot hold.
    trial = js.document.createElement("input")
    trial.type = field.control.type
    trial.value = text
    return bool(trial.value)


def _boolean(field: Field, value: Any) -> bool:
    if isinstance(value, int):
        return bool(value)
    if isinstance(value, str) and value.lower() in _BOOLEANS:
        return _BOOLEANS[value.lower()]
    raise _refusal(field, value, "true or false")


def _choice(field: Field, value: Any) -> Any:
    text, choices = _as_text(value), field.choices
    for choice in choices:
        if choice.value == text:
            return choice
    raise _refusal(field, value, f"one of {_quote([choice.value for choice in choices])}")


def _chosen(field: Field, value: Any) -> set[str | None]:
    allowed = [choice.value for choice in field.choices]
    if isinstance(value, list):
        chosen = {_as_text(item) for item in value}
        if len(chosen) == len(value) and chosen <= set(allowed):
            return chosen
    raise _refusal(field, value, f"a list of different values out of {_quote(allowed)}")


def _announce(control: Any) -> None:
    dom.dispatch(control, "input")
    dom.dispatch(control, "change")


def _type(control: Any, text: str) -> None:
    before = dom.get(control, "value")
    dom.put(control, "value", text)
    if control.type != "hidden" and dom.get(control, "value") != before:
        _announce(control)


def _check(control: Any, checked: bool) -> None:
    if dom.get(control, "checked") == checked:
        dom.dispatch(control, "change")
    elif hasattr(control, "_valueTracker"):
        # React, which leaves this mark, learns of a checkbox or radio from `click` alone.
        control.click()
    else:
        dom.put(control, "checked", checked)
        _announce(control)


def _select(select: Any, option: Any) -> None:
    if not option.selected:
        dom.put(option, "selected", True)
        _announce(select)


def _select_all(select: Any, chosen: set[str | None]) -> None:
    changed = [option for option in select.options if option.selected != (option.value in chosen)]
    for option in changed:
        dom.put(option, "selected", not option.selected)
    if changed:
        _announce(select)
