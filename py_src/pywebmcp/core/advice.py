"""Advice to add to an author's error, from the part that knows where the code runs."""

from collections.abc import Callable

finders: list[Callable[[BaseException], str | None]] = []
"""Advice also reaches the caller, so it must quote no data."""


def advice_for(error: BaseException) -> str | None:
    return next(filter(None, (find(error) for find in finders)), None)
