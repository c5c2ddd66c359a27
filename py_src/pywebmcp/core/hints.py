"""Advice to add to an author's error, from the part that knows where the code runs."""

from collections.abc import Callable

finders: list[Callable[[BaseException], str | None]] = []
"""A hint also reaches the caller, so it must quote no data."""


def hint_for(error: BaseException) -> str | None:
    return next(filter(None, (find(error) for find in finders)), None)
