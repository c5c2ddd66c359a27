"""The JSON Schema of a form's fields, in the form that Chromium gives it."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import cast

import js
from pyodide.ffi import JsException

from ...core.call import Json
from .fields import Field, description, label

_NUMBER = re.compile(r"-?([0-9]+|[0-9]*\.[0-9]+)([eE][-+]?[0-9]+)?")
_MONTH = "[0-9]{4}-(0[1-9]|1[0-2])"
_DATE_HINT = "Dates MUST be provided in 'YYYY-MM-DD' format."


def input_schema(fields: Iterable[Field]) -> Json:
    properties, required = {}, []
    for field in fields:
        schema = _SCHEMAS[field.kind](field)
        text = description(field)
        if field.kind == "date":
            text = f"{text} ({_DATE_HINT})" if text else _DATE_HINT
        properties[field.name] = {**schema, "description": text} if text else schema
        if field.required:
            required.append(field.name)
    return {"type": "object", "properties": properties, "required": required}


def parse_number(text: object) -> float | None:
    """Read a number as HTML writes them, and return None for anything else."""
    if isinstance(text, str) and _NUMBER.fullmatch(text) and math.isfinite(number := float(text)):
        return number
    return None


def _number_attribute(field: Field, name: str, default: float | None = None) -> float | None:
    number = parse_number(field.control.getAttribute(name))
    return default if number is None else number


def _step(field: Field, default: float) -> float:
    step = _number_attribute(field, "step")
    return step if step and step > 0 else default


def _numeric(field: Field, low: float | None, high: float | None, step: float | None) -> Json:
    # Steps count from `min`, or else from the default value, while `multipleOf` counts from zero.
    base = _number_attribute(field, "min", _number_attribute(field, "value")) or 0
    if step and Fraction(str(base)) % Fraction(str(step)):
        step = None
    schema: Json = {"type": "number"}
    for key, value in (("minimum", low), ("maximum", high), ("multipleOf", step)):
        if value is not None:
            schema[key] = int(value) if value == int(value) and abs(value) < 2**53 else value
    return schema


def _number(field: Field) -> Json:
    step = None if (field.control.getAttribute("step") or "").lower() == "any" else _step(field, 1)
    low, high = _number_attribute(field, "min"), _number_attribute(field, "max")
    return _numeric(field, low, high, step) | _pattern(field)


def _range(field: Field) -> Json:
    low, high = _number_attribute(field, "min") or 0, _number_attribute(field, "max")
    return _numeric(field, low, max(low, 100 if high is None else high), _step(field, 1))


def _pattern(field: Field) -> Json:
    pattern = field.control.getAttribute("pattern")
    if not isinstance(pattern, str):
        return {}
    try:
        js.RegExp.new(pattern, "v")
    except JsException:
        return {}  # The form does not enforce a pattern that it cannot compile.
    return {"pattern": pattern}


def _text(field: Field) -> Json:
    return {"type": "string"} | _pattern(field)


def _time_pattern(field: Field) -> str:
    step = _step(field, 60)
    seconds = r"(:[0-5][0-9](\.[0-9]{1,3})?)?" if step < 1 else "(:[0-5][0-9])?" if step < 60 else ""
    return f"([01][0-9]|2[0-3]):[0-5][0-9]{seconds}"


def _formatted_string(expression: str) -> Json:
    return {"type": "string", "format": f"^{expression}$"}


def _choice(field: Field) -> Json:
    options = []
    for choice in field.choices:
        option = {"type": "string", "const": choice.value}
        if choice.localName == "option":
            option["title"] = choice.textContent
        elif title := label(cast("js.FormControl", choice)):
            option["title"] = title
        options.append(option)
    return {"type": "string", "anyOf": options, "enum": [option["const"] for option in options]}


def _choices(field: Field) -> Json:
    return {"type": "array", "items": _choice(field), "uniqueItems": True}


_SCHEMAS: dict[str, Callable[[Field], Json]] = {
    "text": _text,
    "hidden": _text,
    "textarea": lambda _: {"type": "string"},
    "number": _number,
    "range": _range,
    "checkbox": lambda _: {"type": "boolean"},
    "checkboxes": _choices,
    "radio": _choice,
    "select-one": _choice,
    "select-multiple": _choices,
    "date": lambda _: {"type": "string", "format": "date"},
    "time": lambda field: _formatted_string(_time_pattern(field)),
    "datetime-local": lambda field: _formatted_string(f"{_MONTH}-[0-9]{{2}}T{_time_pattern(field)}"),
    "month": lambda _: _formatted_string(_MONTH),
    "week": lambda _: _formatted_string("[0-9]{4}-W(0[1-9]|[1-4][0-9]|5[0-3])"),
    "color": lambda _: _formatted_string("#[0-9a-zA-Z]{6}"),
}
