"""Reads a tools file: its text, what it imports, and the packages that its PEP 723 block lists."""

import ast
import re
from collections.abc import Iterator
from importlib.util import decode_source
from typing import Any

from ..core.errors import AuthorError

_OPENING = re.compile(r"^# /// script[ \t]*$", re.MULTILINE)
_BLOCK = re.compile(r"\n((?:#(?: .*)?\n)*)# ///[ \t]*$", re.MULTILINE)
# In a page, `pywebmcp.compat` stands in for the SDKs, and the bundle has their types.
_PROVIDED = re.compile(r"\s*(pywebmcp|mcp|fastmcp|mcp[-_.]types)(?![\w.-])", re.IGNORECASE)


def decode(content: bytes, name: str) -> str:
    """Return the text as Python's own import reads it: a BOM, any line ends and a coding line are fine."""
    try:
        return decode_source(content)
    except (SyntaxError, UnicodeError) as error:
        line = content.count(b"\n", 0, error.start) + 1 if isinstance(error, UnicodeDecodeError) else 1
        raise AuthorError(f"{name}, line {line}: this is not UTF-8 text. Save the file as UTF-8.") from None


def required_imports(source: str) -> set[str]:
    """Return the modules that the top level imports, other than in a `try` that could do without them."""
    try:
        return {name.partition(".")[0] for name in _imports_in(ast.parse(source))}
    except (SyntaxError, ValueError):
        return set()  # Running the source reports it.


def _imports_in(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Import(names=aliases):
            yield from (alias.name for alias in aliases)
        case ast.ImportFrom(module=str(name), level=0):
            yield name
        case ast.Call(func=ast.Attribute(attr="import_module"), args=[ast.Constant(value=str(name))]):
            yield name
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Try(handlers=[_, *_]):
            pass
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _imports_in(child)


def requirements(source: str, name: str) -> list[str]:
    """Return the block's dependencies, except those that it lists only in order to run outside a page."""
    return [
        item for item in script_metadata(source, name).get("dependencies", []) if not _PROVIDED.match(item)
    ]


def script_metadata(source: str, name: str) -> dict[str, Any]:
    """Return the block's table, which is empty if the file has no block."""
    openings = list(_OPENING.finditer(source))
    if not openings:
        return {}
    # Most files have no block, and their first result should not wait for this import.
    import tomllib

    line = source.count("\n", 0, openings[-1].start()) + 1
    place = f"{name}, line {line}: the `# /// script` block"
    if len(openings) > 1:
        raise AuthorError(f"{place} is not the file's first. Merge them into one.")
    block = _BLOCK.match(source, openings[0].end())
    if not block:
        raise AuthorError(
            f"{place} is not closed. Start each of its lines with `# `, and end it with `# ///`."
        )
    try:
        # The padding makes the parser's line numbers the file's.
        table = tomllib.loads("\n" * line + re.sub(r"(?m)^# ?", "", block[1]))
    except tomllib.TOMLDecodeError as error:
        raise AuthorError(f"{place} is not valid TOML: {error}") from None
    listed = table.get("dependencies", [])
    if not isinstance(listed, list) or not all(isinstance(item, str) for item in listed):
        raise AuthorError(f'{place} needs a list of strings, such as dependencies = ["humanize"].')
    return table
