"""Advice to add to an author's error, from the modules that know which thread and browser it runs in."""

from collections.abc import Callable

finders: list[Callable[[BaseException], str | None]] = []
"""Advice also reaches the caller, so it must quote no data."""


def advice_for(error: BaseException) -> str | None:
    return next(filter(None, (find(error) for find in finders)), None)
