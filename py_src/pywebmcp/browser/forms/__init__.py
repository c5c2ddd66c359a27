"""Declarative WebMCP: a `<form>` with `toolname` and `tooldescription` is a tool."""

from .watcher import watch

__all__ = ["watch"]
