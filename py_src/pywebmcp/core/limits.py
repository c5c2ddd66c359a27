"""The documented limits, and JSON encoding and decoding that enforce them."""

import json
import re
from itertools import accumulate
from typing import Any

from . import integers
from .errors import LimitExceeded

MAX_MESSAGE_BYTES = 32 * 1024 * 1024
MAX_DEPTH = 128
MAX_CALLS = 1000
MAX_HISTORY = 1000
MAX_HISTORY_CHARACTERS = 4 * 1024 * 1024

# As signed bytes: +1 for an opening bracket, -1 for a closing one.
_DEPTH_CHANGES = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[{]}"))
_TOO_DEEP = f"is nested deeper than the limit of {MAX_DEPTH} levels."
_ID = re.compile(r'"id"\s*:\s*(-?\d{1,20}(?=\s*[,}])|"(?:[^"\\]|\\["\\]){0,256}")')
_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False, check_circular=False).encode
_readable = json.JSONEncoder(separators=(",", ":"), allow_nan=False, ensure_ascii=False).encode


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not JSON")


_decode = json.JSONDecoder(parse_constant=_refuse_constant).decode


def _split_at_quotes(text: str) -> list[str]:
    """Return the parts outside and inside strings, alternately. Escapes are masked, keeping each length."""
    return text.replace("\\\\", "__").replace('\\"', "__").split('"')


def _check_size(text: str, subject: str) -> None:
    if len(text) * 4 > MAX_MESSAGE_BYTES:
        size = len(text) if text.isascii() else len(text.encode(errors="surrogatepass"))
        if size > MAX_MESSAGE_BYTES:
            raise LimitExceeded(f"{subject} has {size} bytes; the limit is 32 MiB ({MAX_MESSAGE_BYTES}).")


def _check_depth(text: str, subject: str) -> None:
    # Count brackets in the text, because parsing a deeply nested value can overflow the browser's stack.
    if len(text) > MAX_DEPTH and text.count("[") + text.count("{") > MAX_DEPTH:
        structure = "".join(_split_at_quotes(text)[::2]).encode(errors="ignore")
        changes = memoryview(structure.translate(_DEPTH_CHANGES, _NOT_BRACKETS)).cast("b")
        if max(accumulate(changes), default=0) > MAX_DEPTH:
            raise LimitExceeded(f"{subject} {_TOO_DEEP}")


def check_calls_in_flight(count: int) -> None:
    """Raise `LimitExceeded` if this many calls leave no room for another."""
    if count >= MAX_CALLS:
        raise LimitExceeded(f"{MAX_CALLS} calls are in flight, which is the limit.")


def decode(text: str, subject: str) -> Any:
    """Parse JSON text, or raise `LimitExceeded` with a message about `subject`."""
    _check_size(text, subject)
    _check_depth(text, subject)
    return _decode(text)


def encode(value: Any, subject: str) -> str:
    """Return JSON text or raise `LimitExceeded`. It is ASCII, so that lone surrogates survive the FFI."""
    try:
        text = _encode(value)
    except RecursionError:
        raise LimitExceeded(f"{subject} {_TOO_DEEP}") from None
    if len(text) > MAX_MESSAGE_BYTES:
        _check_size(readable(value), subject)
    _check_depth(text, subject)
    return text


def encode_exact(value: Any, subject: str) -> str:
    """Return JSON text for JavaScript to parse, or raise `InexactNumber` if that would change a number."""
    try:
        text = encode(value, subject)
    except ValueError:
        integers.check_exact(value, subject)
        raise
    if integers.may_have_large(text):
        integers.check_exact(value, subject)
    return text


def readable(value: Any) -> str:
    """Return JSON text for a model to read, as `JSON.stringify` writes it."""
    return _readable(value)


def peek_id(text: str) -> str | int | None:
    """Find the id of a message that is not safe to parse."""
    depth = offset = 0
    for index, part in enumerate(_split_at_quotes(text)):
        if index % 2 == 0:
            depth += part.count("{") + part.count("[") - part.count("}") - part.count("]")
        elif depth == 1 and part == "id" and (found := _ID.match(text, offset - 1)):
            request_id: str | int = json.loads(found[1])
            return request_id
        offset += len(part) + 1
    return None
