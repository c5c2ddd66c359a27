"""Finds the integers that JavaScript would round. Messages and results reach every caller as its values."""

import json
import math
from collections.abc import Iterator
from typing import Any

MAX_SAFE = 2**53 - 1
# From here on JavaScript writes an exponent, and so readers of its JSON see a float.
_WRITTEN_AS_FLOAT = 1e21
# Each digit becomes "0", and each character that can precede a number becomes ":".
_SHAPES = bytes.maketrans(b"123456789,[- ", b"000000000::::")
_LONG_NUMBER = b":" + b"0" * len(str(MAX_SAFE))


class InexactNumber(ValueError):
    """A number cannot be sent as it is. The message has its path."""


def may_have_large(json_text: str) -> bool:
    """Whether the text could hold an integer beyond `MAX_SAFE`. This is far quicker than walking a value."""
    shapes = json_text.encode(errors="ignore").translate(_SHAPES)
    return _LONG_NUMBER in shapes or shapes.startswith(_LONG_NUMBER[1:])


def as_written(number: float) -> int:
    """Return the integer that a whole float's shortest text names: for 1e30, exactly 10**30."""
    mantissa, _, exponent = repr(number).partition("e")
    whole, _, fraction = mantissa.partition(".")
    return int(int(whole + fraction) * 10 ** int(exponent or 0) // 10 ** len(fraction))


def is_exact(value: Any) -> bool:
    """Whether a scalar is the same once JavaScript has read it from JSON and written it again."""
    if isinstance(value, float):
        return math.isfinite(value)
    if not isinstance(value, int) or abs(value) <= MAX_SAFE:
        return True
    try:
        nearest = float(value)
    except OverflowError:
        return False
    return value == (nearest if abs(nearest) >= _WRITTEN_AS_FLOAT else as_written(nearest))


def leaves(data: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Yield each scalar of a JSON value with its path, such as `rows.3.id`."""
    if isinstance(data, dict | list | tuple):
        for key, member in data.items() if isinstance(data, dict) else enumerate(data):
            yield from leaves(member, f"{path}.{key}" if path else str(key))
    else:
        yield path, data


def all_exact(data: Any) -> bool:
    return all(is_exact(leaf) for _, leaf in leaves(data))


def check_exact(data: Any, subject: str) -> None:
    """Raise `InexactNumber` for the first number that would not arrive as it is."""
    for path, leaf in leaves(data):
        if not is_exact(leaf):
            place = f" at {path}" if path else ""
            if isinstance(leaf, float):
                raise InexactNumber(f"{subject} has {json.dumps(leaf)}{place}, which JSON cannot hold.")
            number = f"the integer {leaf}" if leaf.bit_length() <= 256 else "a very large integer"
            raise InexactNumber(
                f"{subject} has {number}{place}, which JavaScript would round. Send it as a string."
            )
