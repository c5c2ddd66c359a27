"""Adapts a page's tools to what common MCP clients accept, and warns about what it cannot adapt."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from pywebmcp.devtools.bridge import metaschema
from pywebmcp.devtools.client.messages import Json
from pywebmcp.schema import schemas, subschemas, upgrade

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
        elif _repair_schemas(tool, problems):
            problems += [*_rename(tool), *_repair_annotations(tool), *_schema_problems(tool["inputSchema"])]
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


def _repair_schemas(tool: Json, problems: list[str]) -> bool:
    """Make the tool's schemas valid, adding to `problems`. Return whether the tool can be listed."""
    problems += _take_page_repairs(tool)
    if (schema := _valid_schema("inputSchema", tool.get("inputSchema", {}), problems)) is None:
        return False
    tool["inputSchema"] = schema
    if "outputSchema" in tool and (
        schema := _valid_schema("outputSchema", tool.pop("outputSchema"), problems)
    ):
        tool["outputSchema"] = schema
    return True


def _valid_schema(member: str, original: Any, problems: list[str]) -> Json | None:
    is_output = member == "outputSchema"
    try:
        upgraded, repairs = upgrade.upgrade(original, is_output=is_output)
        schema = schemas.repair_root(upgraded)
        schema, errors = metaschema.without_problems(schema) if schema else (None, [])
    except RecursionError:
        outcome = "is listed without its outputSchema" if is_output else "is left out"
        problems.append(f"{outcome}: its {member} is nested too deeply.")
        return None
    problems += [_describe_repair(member, **repair) for repair in repairs]
    problems += [
        f"breaks JSON Schema 2020-12 at {_place(member, path)} ({reason}), "
        f"so the bridge leaves out {'the outputSchema' if is_output else 'that part'}."
        for path, reason in errors
    ]
    # Clients check results by it, and a schema that has lost a part, as under `not`, can be stricter.
    if is_output and errors:
        return None
    # Without a `type`, an output may be something other than an object.
    if is_output and not (schema and "type" in original):
        problems.append('has an outputSchema that is not of type "object", so the bridge leaves that out.')
        return None
    if schema is None:
        problems.append('is left out: MCP needs an inputSchema of type "object" with sound properties.')
    return schema


def _take_page_repairs(tool: Json) -> Iterator[str]:
    """A pywebmcp page repairs its own schemas, and says how in `_meta`. The client has no use for that."""
    if not isinstance(tool.get("_meta"), dict) or schemas.REPAIRS_KEY not in tool["_meta"]:
        return
    meta = dict(tool.pop("_meta"))
    reported = meta.pop(schemas.REPAIRS_KEY)
    if meta:
        tool["_meta"] = meta
    for member in ("inputSchema", "outputSchema"):
        repairs = reported.get(member) if isinstance(reported, dict) else None
        for repair in repairs if isinstance(repairs, list) else []:
            match repair:
                case {"path": list(path), "found": str(found), "advice": str(advice)}:
                    yield _describe_repair(member, path, found, advice)


def _describe_repair(member: str, path: list[str], found: str, advice: str) -> str:
    return f"has {found} at {_place(member, path)}, which is rewritten for clients. {advice}"


def _place(member: str, path: Iterable[str | int]) -> str:
    return ".".join(map(str, (member, *path)))


def _repair_annotations(tool: Json) -> Iterator[str]:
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
    for path, part in subschemas.walk(schema, _ARRAY_CHECK_KEYWORDS):
        if isinstance(part, dict) and part.get("type") == "array" and "items" not in part:
            where = _place("inputSchema", path)
            yield f'has an array with no "items" at {where}, which VS Code refuses. Say what the array holds.'
