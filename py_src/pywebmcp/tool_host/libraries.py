"""The libraries that every bundle holds, and that a page downloads only when its code names them."""

import re
from importlib import import_module
from typing import NamedTuple

from ..core.stages import StageName


class Library(NamedTuple):
    stage: StageName
    pattern: str
    """Finds a need for it in source code, or in a package's metadata."""
    adapter: str | None = None
    """A module whose `install()` makes it work in a page. It may be called again."""


def _imports(*names: str) -> str:
    """Return a pattern for an import of, or a dependency on, one of these."""
    before = r"\bimport\s+(?:[\w. ]+,\s*)*|\bfrom\s+|Requires-Dist:\s*|import_module\(."
    return rf"(?:{before})(?:{'|'.join(names)})(?!\w)"


LIBRARIES = (
    # Code that uses micropip may install a package that depends on one of the other two.
    Library("jsonschema", "jsonschema|referencing|micropip"),
    Library("mcp", _imports("mcp", "mcp_types", "fastmcp"), "pywebmcp.compat"),
    # pandas reads URLs with urllib.
    Library(
        "http",
        r"urllib\.request|from\s+urllib\s+import|" + _imports("requests", "urllib3", "httpx", "pandas"),
        "pywebmcp.browser.http",
    ),
    Library("authoring", "matplotlib|pandas|seaborn", "pywebmcp.browser.plotting"),
)


def named_in(text: str) -> list[Library]:
    return [library for library in LIBRARIES if re.search(library.pattern, text)]


def install_adapter(library: Library) -> None:
    if library.adapter:
        import_module(library.adapter).install()
