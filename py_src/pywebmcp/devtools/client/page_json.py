"""Reads JSON from a page, so that every value in it can be sent on or printed."""

import json
import math
import re
from typing import Any

# The official Python SDK reads and writes about 200 levels.
MAX_DEPTH = 180
_SURROGATE = re.compile("[\ud800-\udfff]")


def decode(text: Any) -> Any:
    """Parses `text`. A lone surrogate becomes U+FFFD, and NaN or infinity None. Raises `ValueError`."""
    if not isinstance(text, str):
        raise ValueError("it is not JSON text")
    try:
        return _clean(json.loads(text), MAX_DEPTH)
    except RecursionError:
        raise ValueError(f"it is nested more than {MAX_DEPTH} levels deep") from None


def well_formed(text: str) -> str:
    """Replaces lone surrogates, which UTF-8 cannot encode."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _clean(value: Any, levels_left: int) -> Any:
    if levels_left < 0:
        raise RecursionError
    match value:
        case str():
            return well_formed(value)
        case float() if not math.isfinite(value):
            return None
        case list():
            return [_clean(item, levels_left - 1) for item in value]
        case dict():
            return {well_formed(key): _clean(item, levels_left - 1) for key, item in value.items()}
    return value
