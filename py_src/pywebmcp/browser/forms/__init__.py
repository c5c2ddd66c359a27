"""Declarative WebMCP: a `<form>` with `toolname` and `tooldescription` is a tool."""

from .helpers import FormHelpers
from .watcher import watch

__all__ = ["FormHelpers", "watch"]
