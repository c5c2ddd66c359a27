"""Validates JSON with pydantic, accepting what the type's JSON Schema accepts, but no rounded integer."""

import dataclasses
import json
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from pydantic import BaseModel, TypeAdapter
from pydantic_core import PydanticCustomError, ValidationError

from ..core import integers, stack_limit

# Rounding leaves 15 to 17 significant digits. A number with this few, such as 10**18, was written so.
_ROUND_NUMBER_DIGITS = 12


@stack_limit.lifted()
def validate(adapter: TypeAdapter[Any], value: Any, *, sent: Any = None, strict: bool = False) -> Any:
    """Return the value as the adapter's type, or raise `ValidationError`.

    `sent` is the value as it arrived, if JSON text in it has been parsed since. Numbers in text are exact.
    """
    # In JSON mode, even a strict model accepts strings for its dates and enums.
    text = json.dumps(value)
    validated = adapter.validate_json(text, strict=True) if strict else _validate_text(adapter, text)
    if "e+" in text or integers.may_have_large(text):
        _refuse_rounded(value if sent is None else sent, validated)
    return validated


def _validate_text(adapter: TypeAdapter[Any], text: str) -> Any:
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
    return integers.as_written(number) if number.is_integer() else number


def _refuse_rounded(sent: Any, validated: Any) -> None:
    """A float may be approximate, so refuse a number only if it has become an `int` or a `Decimal`."""
    suspects = [(path, leaf) for path, leaf in integers.leaves(sent) if _may_be_rounded(leaf)]
    taken_as_exact = set(_exact_numbers(validated, set())) if suspects else set()
    for path, number in suspects:
        if {number, integers.as_written(float(number))} & taken_as_exact:
            error = PydanticCustomError(
                "rounded_integer", "JavaScript may have rounded this integer. Send it as a string"
            )
            location = tuple(path.split(".")) if path else ()
            raise ValidationError.from_exception_data("", [{"type": error, "loc": location, "input": number}])


def _may_be_rounded(value: Any) -> bool:
    """An integer that JavaScript cannot write came as JSON text, and so was never rounded."""
    if not isinstance(value, int | float) or abs(value) <= integers.MAX_SAFE or not integers.is_exact(value):
        return False
    written = integers.as_written(float(value))
    is_from_javascript = isinstance(value, float) or value == written
    return is_from_javascript and len(str(written).strip("-0")) > _ROUND_NUMBER_DIGITS


def _exact_numbers(value: Any, seen: set[int]) -> Iterator[int | Decimal]:
    if isinstance(value, int) or (isinstance(value, Decimal) and value.is_finite()):
        yield value
    elif id(value) not in seen:
        seen.add(id(value))
        for member in _members(value):
            yield from _exact_numbers(member, seen)


def _members(value: Any) -> list[Any]:
    if isinstance(value, BaseModel):
        return [*vars(value).values(), *(value.model_extra or {}).values()]
    if dataclasses.is_dataclass(value):
        return [getattr(value, field.name, None) for field in dataclasses.fields(value)]
    if isinstance(value, dict):
        return list(value.values())
    return list(value) if isinstance(value, list | tuple | set | frozenset) else []
