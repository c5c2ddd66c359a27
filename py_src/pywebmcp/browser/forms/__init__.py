"""Declarative WebMCP: a `<form>` with `toolname` and `tooldescription` is a tool."""

from .helpers import FireEvent, FormHelpers
from .watcher import watch

__all__ = ["FireEvent", "FormHelpers", "watch"]
