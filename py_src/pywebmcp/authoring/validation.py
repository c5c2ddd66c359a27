"""Validates JSON with pydantic, accepting what the type's JSON Schema accepts."""

import json
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import ValidationError


def validate(adapter: TypeAdapter[Any], value: Any) -> Any:
    """Return the value as the adapter's type, or raise `ValidationError`."""
    # In JSON mode, even a strict model accepts strings for its dates and enums.
    text = json.dumps(value)
    try:
        return adapter.validate_json(text)
    except ValidationError:
        # To JSON Schema, 1.0 and 1e30 are integers. To a strict type or a `Literal`, they are not.
        with_integers = json.dumps(json.loads(text, parse_float=_integer_if_whole))
        if with_integers == text:
            raise
    return adapter.validate_json(with_integers)


def _integer_if_whole(text: str) -> float:
    number = float(text)
    return int(number) if number.is_integer() else number
