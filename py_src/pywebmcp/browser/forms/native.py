"""Gives MCP clients the same fields and checks when the browser, or another polyfill, handles a form."""

from __future__ import annotations

import js

from ...core.call import Json
from . import filling
from .fields import read_fields
from .schema import input_schema


def complete_schema(form: js.HTMLFormElement, listed: Json) -> Json:
    """Return our schema of the form, with any field that only the browser's has."""
    schema = input_schema(read_fields(form).values())
    return {
        **schema,
        "properties": listed.get("properties", {}) | schema["properties"],
        "required": list(dict.fromkeys([*listed.get("required", []), *schema["required"]])),
    }


def prepare_call(form: js.HTMLFormElement, listed: Json, arguments: Json) -> Json:
    """Check every value, fill the fields that the browser cannot, and return the other arguments."""
    fields, known = read_fields(form), listed.get("properties", {})
    writes, remaining = [], {}
    for name, value in arguments.items():
        # In a `<select multiple>` with groups, Chromium chooses the wrong options.
        if name not in known or (name in fields and fields[name].kind == "select-multiple"):
            writes += filling.plan_writes(fields, name, value)
            continue
        if name in fields:
            filling.plan_writes(fields, name, value)
        # Chromium rounds a number to six digits, unless it comes as text.
        remaining[name] = value if isinstance(value, bool) else filling.as_text(value) or value
    for write in writes:
        write()
    return remaining
