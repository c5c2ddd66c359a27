"""What common MCP clients accept of a page's tools: aliases for names, repairs, and warnings."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pywebmcp.host.client import Json

_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
_PROPERTY = re.compile(r"[A-Za-z0-9_.-]{1,64}")
_HINTS = ("readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint")
_HOLD_SCHEMAS = ("items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf")
_NAME_SCHEMAS = ("properties", "$defs", "definitions")


@dataclass
class Offer:
    """A page's tools as the bridge offers them."""

    tools: list[Json] = field(default_factory=list)
    real_names: dict[str, str] = field(default_factory=dict)
    """The page's name for each offered one."""
    warnings: list[str] = field(default_factory=list)


def alias(name: str) -> str:
    """A name that every client takes. It depends on `name` alone, so saved permissions keep their meaning."""
    if _NAME.fullmatch(name):
        return name
    digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:8]
    return f"{re.sub(r'[^A-Za-z0-9_-]', '_', name)[:55]}_{digest}"


def offer(tools: list[Json]) -> Offer:
    """Repairs what would make a client refuse the whole list, and warns of what only the author can mend."""
    result = Offer()
    names = [tool.get("name") for tool in tools]
    for original, name in zip(tools, names, strict=True):
        tool = {key: value for key, value in original.items() if value is not None}
        problems: list[str] = []
        if not isinstance(name, str):
            problems.append("is left out, as its name is not a string.")
        elif alias(name) in result.real_names or (alias(name) != name and alias(name) in names):
            problems.append(f"is left out, as another tool is called {alias(name)}. Rename one.")
        elif (schema := _object_schema({"type": "object"}, tool.get("inputSchema", {}))) is None:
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
        if schema := _object_schema({}, tool.pop("outputSchema")):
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


def _object_schema(defaults: Json, schema: Any) -> Json | None:
    """The schema in the form that the oldest clients take, or None if it has no such form."""
    if not isinstance(schema, dict):
        return None
    whole = {**defaults, **schema}
    properties, required = whole.get("properties", {}), whole.get("required", [])
    if whole.get("type") != "object" or not isinstance(properties, dict) or not isinstance(required, list):
        return None
    if not all(isinstance(each, dict | bool) for each in properties.values()):
        return None
    if not all(isinstance(each, str) for each in required):
        return None
    spelled: Json = {
        key: {} if each is True else {"not": {}} if each is False else each
        for key, each in properties.items()
    }
    return {**whole, "properties": spelled} if properties else whole


def _schema_problems(schema: Json) -> Iterator[str]:
    for keyword in ("anyOf", "oneOf", "allOf"):
        if keyword in schema:
            yield f"has {keyword} at the top of its inputSchema, which Claude refuses. Move it a level down."
    for key in schema.get("properties", {}):
        if not _PROPERTY.fullmatch(key):
            yield f"has a parameter {key!r}, which Claude refuses. Use 1 to 64 letters, digits, _, . and -."
    for path in _arrays_without_items(schema, "inputSchema"):
        yield f'has an array with no "items" at {path}, which VS Code refuses. Say what the array holds.'


def _arrays_without_items(schema: Any, path: str) -> Iterator[str]:
    if isinstance(schema, list):
        for index, each in enumerate(schema):
            yield from _arrays_without_items(each, f"{path}.{index}")
    elif isinstance(schema, dict):
        if schema.get("type") == "array" and "items" not in schema:
            yield path
        for keyword, value in schema.items():
            if keyword in _HOLD_SCHEMAS:
                yield from _arrays_without_items(value, f"{path}.{keyword}")
            elif keyword in _NAME_SCHEMAS and isinstance(value, dict):
                for key, each in value.items():
                    yield from _arrays_without_items(each, f"{path}.{keyword}.{key}")
