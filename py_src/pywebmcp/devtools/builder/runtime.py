"""Reads the finished runtime, which scripts/make_runtime.py writes into this package."""

import functools
import json
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypedDict

from packaging.utils import parse_wheel_filename

from .errors import BuildError
from .files import read_tree
from .wheels import Wheel

PACKAGE = Path(__file__).resolve().parents[2]
STATIC = PACKAGE / "static/webmcp"
"""The bundle of a site that has no records and no packages. It can be served as it is."""
DATA = PACKAGE / "devtools/builder/data"
"""What a build needs besides, and a page does not."""
FACTS = DATA / "facts.json"


class Facts(TypedDict):
    pyodide_version: str
    pyodide_lock: dict[str, Any]
    requires: dict[str, list[str]]
    """The dependencies of each wheel that the runtime holds, by its file name."""
    modules: list[str]
    """The top-level modules of those wheels."""


def update_runtime() -> None:
    """In a clone, make the runtime again if its sources have changed."""
    script = PACKAGE.parents[1] / "scripts/make_runtime.py"
    if PACKAGE.parent.name == "py_src" and script.is_file() and subprocess.call([sys.executable, script]):
        raise BuildError("The runtime could not be made from this clone, for the reason above.")


def runtime_files() -> dict[str, bytes]:
    """Return the files of `STATIC`, by their paths in it."""
    update_runtime()
    if not (STATIC / "webmcp.js").is_file():
        raise BuildError(f"{STATIC} has lost its files. Install pywebmcp again.")
    return read_tree(STATIC)


def site_declaration(site: Mapping[str, str]) -> bytes:
    """Return the statement with which an entry script names the site's own files. See loader/site.js."""
    return f"const SITE={json.dumps(site, separators=(',', ':'))};".encode()


@functools.cache
def facts() -> Facts:
    update_runtime()
    result: Facts = json.loads(FACTS.read_bytes())
    return result


def pinned_packages() -> list[Wheel]:
    """Return the wheels that every bundle holds, without their content: it has them as bytecode."""
    return [
        Wheel(filename, b"", *parse_wheel_filename(filename)[:2], tuple(requires))
        for filename, requires in facts()["requires"].items()
    ]


def pinned_modules() -> list[str]:
    return facts()["modules"]


def mcp_types_wheel() -> Path:
    return DATA / next(wheel.filename for wheel in pinned_packages() if wheel.name == "mcp-types")
