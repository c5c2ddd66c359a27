"""Adapts a page's tools to what common MCP clients accept, and warns about what it cannot adapt."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from pywebmcp.core import subschemas
from pywebmcp.core.schemas import repair_root
from pywebmcp.host.client import Json

_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
_PROPERTY = re.compile(r"[A-Za-z0-9_.-]{1,64}")
_HINTS = ("readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint")
_ARRAY_CHECK_KEYWORDS = subschemas.LIST_KEYWORDS | {
    "items",
    "additionalProperties",
    "properties",
    "$defs",
    "definitions",
}
"""Where to look for arrays without `items`. Under `not` or `if`, such a schema is only a condition."""


@dataclass
class Offer:
    """A page's tools as the bridge lists them to its client."""

    tools: list[Json] = field(default_factory=list)
    real_names: dict[str, str] = field(default_factory=dict)
    """Maps each listed name to the page's name for that tool."""
    warnings: list[str] = field(default_factory=list)


def alias(name: str) -> str:
    """Return a name that every client accepts. It depends only on `name`, so saved permissions stay valid."""
    if _NAME.fullmatch(name):
        return name
    digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:8]
    return f"{re.sub(r'[^A-Za-z0-9_-]', '_', name)[:55]}_{digest}"


def offer(tools: list[Json]) -> Offer:
    """Repair what would make a client refuse the whole list, and warn about what only the author can fix."""
    result = Offer()
    names = [tool.get("name") for tool in tools]
    for original, name in zip(tools, names, strict=True):
        tool = {key: value for key, value in original.items() if value is not None}
        problems: list[str] = []
        if not isinstance(name, str):
            problems.append("is left out, as its name is not a string.")
        elif alias(name) in result.real_names or (alias(name) != name and alias(name) in names):
            problems.append(f"is left out, as another tool is called {alias(name)}. Rename one.")
        elif (schema := repair_root(tool.get("inputSchema", {}))) is None:
            problems.append('is left out: MCP needs an inputSchema of type "object" with sound properties.')
        else:
            tool["inputSchema"] = schema
            problems += [*_rename(tool), *_repair(tool), *_schema_problems(schema)]
            result.tools.append(tool)
            result.real_names[tool["name"]] = name
        result.warnings += [f"Tool {name!r} {problem}" for problem in problems]
    return result


def _rename(tool: Json) -> Iterator[str]:
    name = tool["name"]
    if alias(name) != name:
        tool.update(name=alias(name), title=tool.get("title", name))
        yield (
            f"has a name that common clients refuse, so the bridge offers it as {alias(name)}. "
            "Use at most 64 letters, digits, _ and -."
        )


def _repair(tool: Json) -> Iterator[str]:
    if "outputSchema" in tool:
        original = tool.pop("outputSchema")
        # Without a `type`, it may describe something other than an object.
        if (schema := repair_root(original)) and "type" in original:
            tool["outputSchema"] = schema
        else:
            yield 'has an outputSchema that is not of type "object", so the bridge leaves that out.'
    annotations = tool.get("annotations", {})
    if not isinstance(annotations, dict):
        del tool["annotations"]
        yield "has annotations that are not an object, so the bridge leaves them out."
    elif bad := [hint for hint in _HINTS if not isinstance(annotations.get(hint, False), bool)]:
        tool["annotations"] = {key: value for key, value in annotations.items() if key not in bad}
        yield f"has annotations that are not booleans, so the bridge leaves out {', '.join(bad)}."


def _schema_problems(schema: Json) -> Iterator[str]:
    for keyword in ("anyOf", "oneOf", "allOf"):
        if keyword in schema:
            yield f"has {keyword} at the top of its inputSchema, which Claude refuses. Move it a level down."
    for key in schema.get("properties", {}):
        if not _PROPERTY.fullmatch(key):
            yield f"has a parameter {key!r}, which Claude refuses. Use 1 to 64 letters, digits, _, . and -."
    for path, part in subschemas.walk(schema, _ARRAY_CHECK_KEYWORDS, ("inputSchema",)):
        if isinstance(part, dict) and part.get("type") == "array" and "items" not in part:
            where = ".".join(map(str, path))
            yield f'has an array with no "items" at {where}, which VS Code refuses. Say what the array holds.'
