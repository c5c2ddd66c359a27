"""Writes values for the page as JSON that can hold bytes. loader/tool-host/page-values.js is the other end.

Bytes become `{"$bytes": base64}`. A key of the data that looks like that marker gets one more `$`.
"""

import dataclasses
import re
from binascii import a2b_base64, b2a_base64
from collections.abc import Mapping
from enum import Enum
from typing import Any

from pydantic import BaseModel
from pydantic_core import PydanticSerializationError, to_jsonable_python

from ..core import integers
from ..core.limits import MAX_DEPTH

_MARKER = "$bytes"
_LIKE_MARKER = re.compile(r"\$+bytes")


def pack(value: Any, subject: str, *, plain_json: bool = False) -> Any:
    """Return a JSON value, or raise `TypeError`. With `plain_json` there is no marker, and so no bytes."""
    inexact: list[float] = []

    def refuse(what: str) -> TypeError:
        allowed = "JSON values" if plain_json else "JSON values or bytes"
        return TypeError(f"{subject} cannot be sent: it has {what}. Use {allowed}.")

    def convert_key(key: Any) -> str:
        key = key.value if isinstance(key, Enum) else key
        if not isinstance(key, str | int) or isinstance(key, bool):
            raise refuse(f"a key of type {type(key).__name__}")
        return f"${key}" if not plain_json and _LIKE_MARKER.fullmatch(str(key)) else str(key)

    def convert(item: Any, depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise refuse(f"a cycle, or more than {MAX_DEPTH} levels")
        match item:
            case None | str():
                return item
            case int() | float():
                # Plain JSON travels as text, in which any integer is exact.
                if not integers.is_exact(item) and not (plain_json and isinstance(item, int)):
                    inexact.append(item)
                return item
            case bytes() | bytearray() | memoryview():
                if plain_json:
                    raise refuse("bytes")
                return {_MARKER: b2a_base64(bytes(item), newline=False).decode()}
            case Mapping():
                return {convert_key(key): convert(member, depth + 1) for key, member in item.items()}
            case list() | tuple() | set() | frozenset():
                return [convert(member, depth + 1) for member in item]
            case BaseModel():
                return convert(item.model_dump(by_alias=True), depth)
        if dataclasses.is_dataclass(item) and not isinstance(item, type):
            return convert({each.name: getattr(item, each.name) for each in dataclasses.fields(item)}, depth)
        try:
            return convert(to_jsonable_python(item), depth)
        except PydanticSerializationError:
            raise refuse(f"a value of type {type(item).__name__}") from None

    packed = convert(value, 0)
    if inexact:
        try:
            integers.check_exact(packed, subject)
        except integers.InexactNumber as error:
            raise TypeError(str(error)) from None
    return packed


def unpack(value: Any) -> Any:
    if isinstance(value, list):
        return [unpack(item) for item in value]
    if not isinstance(value, dict):
        return value
    if _MARKER in value:
        return a2b_base64(value[_MARKER])
    return {key[1:] if _LIKE_MARKER.fullmatch(key) else key: unpack(item) for key, item in value.items()}
