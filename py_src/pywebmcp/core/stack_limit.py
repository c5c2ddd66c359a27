"""Lifts the limit that loader/boot/stack-limit.js puts on recursion through C."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

swap: Callable[..., int] | None = None
"""Sets the limit, or removes it, and returns the one before. Only a bundle's Python has one."""


@contextmanager
def lifted() -> Iterator[None]:
    """Let pydantic work on a message. Its frames are too large for the limit, and it bounds its own depth."""
    if swap is None:
        yield
        return
    limit = swap()
    try:
        yield
    finally:
        swap(limit)
