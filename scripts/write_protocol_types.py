"""Writes loader/protocol.d.ts from the definition in Python. With --check, fails if that file is outdated."""

import inspect
import json
import sys
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, NotRequired, Union, get_args, get_origin, get_type_hints, is_typeddict

from pywebmcp.protocol import messages

TARGET = Path(__file__).parent.parent / "loader/protocol.d.ts"
HEADER = "// Written by `make protocol` from py_src/pywebmcp/protocol/messages.py. Edit that file instead.\n"
PRIMITIVES = {str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null", Any: "any"}
UNIONS = (Union, UnionType)
ALIASES = {name: value for name, value in vars(messages).items() if get_origin(value) in (Literal, *UNIONS)}


def reference(hint: Any) -> str:
    """Return a type by its name if it has one, and otherwise spelled out."""
    if is_typeddict(hint):
        return str(hint.__name__)
    return next((name for name, value in ALIASES.items() if value == hint), None) or expression(hint)


def expression(hint: Any) -> str:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Literal:
        return " | ".join(map(json.dumps, arguments))
    if origin in UNIONS:
        return " | ".join(map(reference, arguments))
    if origin is list:
        return f"{reference(arguments[0])}[]"
    if origin is dict:
        return f"Record<string, {reference(arguments[1])}>"
    return PRIMITIVES[hint]


def interface(typed_dict: type) -> str:
    summary = inspect.cleandoc(typed_dict.__doc__ or "").partition("\n")[0]
    lines = [f"/** {summary} */", f"export interface {typed_dict.__name__} {{"]
    for name, hint in get_type_hints(typed_dict, include_extras=True).items():
        if get_origin(hint) is NotRequired:
            lines.append(f"  {name}?: {reference(get_args(hint)[0])};")
        else:
            lines.append(f"  {name}: {reference(hint)};")
    return "\n".join([*lines, "}\n"])


def declarations() -> str:
    interfaces = [interface(value) for value in vars(messages).values() if is_typeddict(value)]
    aliases = [f"export type {name} = {expression(value)};\n" for name, value in ALIASES.items()]
    return "\n".join([HEADER, *interfaces, *aliases])


if __name__ == "__main__":
    if sys.argv[1:] != ["--check"]:
        TARGET.write_text(declarations(), "utf-8")
    elif TARGET.read_text("utf-8") != declarations():
        sys.exit(f"{TARGET} is outdated. Run `make protocol`.")
