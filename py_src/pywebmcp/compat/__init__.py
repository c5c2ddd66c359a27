"""Lets a server file that was written for the official SDK or FastMCP run as a tools file."""

import sys

from .imports import Finder


def install() -> None:
    """Make `mcp` and `fastmcp` importable in Pyodide. The finder comes last, so a real library wins."""
    if sys.platform == "emscripten" and not any(isinstance(finder, Finder) for finder in sys.meta_path):
        sys.meta_path.append(Finder())
