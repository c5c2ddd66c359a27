"""Checks that a schema is usable and puts it in the form that MCP clients accept, without a validator."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypedDict

from . import subschemas
from .subschemas import Json

DEFAULT_DIALECT = "json-schema.org/draft/2020-12/schema"
_METASCHEMAS = {
    DEFAULT_DIALECT,
    "json-schema.org/draft/2019-09/schema",
    *(f"json-schema.org/draft-0{number}/schema" for number in (4, 6, 7)),
}
"""jsonschema has copies of these, so a reference to one needs no fetching."""
REPAIRS_KEY = "pywebmcp/schemaRepairs"
"""The member of a listed tool's `_meta` that has the repairs to each of its schemas."""
_TYPES = ("object", "array", "string", "number", "integer", "boolean", "null")


class UnusableSchema(Exception):
    """The message completes a sentence about the schema."""


class Repair(TypedDict):
    path: list[str]
    found: str
    advice: str


class _Rule(NamedTuple):
    expected: str
    accepts: Callable[[Any], bool]


_NUMBER = _Rule("a number", lambda value: isinstance(value, (int, float)))
_STRING = _Rule("a string", lambda value: isinstance(value, str))
_LIST = _Rule("a list", lambda value: isinstance(value, list))
_OBJECT = _Rule("an object", lambda value: isinstance(value, dict))
_NAMES = _Rule(
    "a list of names", lambda value: isinstance(value, list) and all(isinstance(name, str) for name in value)
)
_RULES: dict[str, _Rule] = {
    "type": _Rule(
        f"one of {', '.join(_TYPES)}",
        lambda value: all(name in _TYPES for name in value) if isinstance(value, list) else value in _TYPES,
    ),
    "required": _NAMES,
    "multipleOf": _Rule("a number above zero", lambda value: isinstance(value, (int, float)) and value > 0),
    **dict.fromkeys(("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"), _NUMBER),
    **dict.fromkeys(("minLength", "minItems", "minProperties"), _NUMBER),
    **dict.fromkeys(("maxLength", "maxItems", "maxProperties"), _NUMBER),
    **dict.fromkeys(("pattern", "$ref", "$schema"), _STRING),
    **dict.fromkeys(("enum", *subschemas.LIST_KEYWORDS), _LIST),
    **dict.fromkeys(subschemas.MAP_KEYWORDS, _OBJECT),
    **dict.fromkeys(
        subschemas.SINGLE_KEYWORDS, _Rule("an object", lambda value: isinstance(value, (dict, bool)))
    ),
    # In older drafts, it may also be a list of schemas.
    "items": _Rule("an object", lambda value: isinstance(value, (dict, bool, list))),
}


def dialect(schema: Any) -> str:
    """Return the schema's `$schema` without its scheme and trailing `#`, which authors write either way."""
    uri = schema.get("$schema") if isinstance(schema, dict) else None
    return uri.rstrip("#").rpartition("://")[2] if isinstance(uri, str) else DEFAULT_DIALECT


def check(schema: Any) -> None:
    """Raise `UnusableSchema`, naming the location, if a validator cannot use the upgraded schema."""
    if dialect(schema) != DEFAULT_DIALECT:
        raise UnusableSchema(f"the dialect {schema['$schema']} is not supported")
    parts = []
    for path, part in subschemas.walk(schema, subschemas.VALIDATED_KEYWORDS):
        if not isinstance(part, bool):
            _check_keywords(part, path)
            parts.append(part)
    # With an `$id`, a reference that looks remote may resolve inside the schema.
    if any("$id" in part for part in parts):
        return
    for part in parts:
        target = part.get("$ref", "#")
        if not target.startswith("#") and dialect({"$schema": target}) not in _METASCHEMAS:
            raise UnusableSchema(f"it refers to {target}, and schemas are never fetched")


def _pointer(path: subschemas.Path) -> str:
    return "".join(f"/{step}" for step in path)


def _check_keywords(schema: Any, path: subschemas.Path) -> None:
    if not isinstance(schema, dict):
        raise UnusableSchema(f"{_pointer(path) or 'it'} must be an object")
    for keyword, value in schema.items():
        # On a field that is not an object, `required` has no effect.
        if keyword == "required" and schema.get("type", "object") != "object":
            continue
        if (rule := _RULES.get(keyword)) and not rule.accepts(value):
            raise UnusableSchema(f"{_pointer(path)}/{keyword} must be {rule.expected}")


def needs_upgrade(schema: Any) -> bool:
    """Whether the schema may have forms from older drafts, which `upgrade.py` rewrites."""
    return any(map(_looks_old, subschemas.objects(schema)))


def _looks_old(schema: Json) -> bool:
    return (
        dialect(schema) != DEFAULT_DIALECT
        or isinstance(schema.get("items"), list)
        or isinstance(schema.get("required"), bool)
        or isinstance(schema.get("exclusiveMinimum"), bool)
        or isinstance(schema.get("exclusiveMaximum"), bool)
    )


def repair_root(schema: Any) -> Json | None:
    """Return the schema with `"type": "object"` and no boolean properties, which clients insist on.

    Return `None` if its root cannot be put in that form. Subschemas are not checked.
    """
    if not isinstance(schema, dict) or schema.get("type", "object") != "object":
        return None
    properties = schema.get("properties", {})
    if not isinstance(properties, dict) or not _NAMES.accepts(schema.get("required", [])):
        return None
    if not all(isinstance(each, (dict, bool)) for each in properties.values()):
        return None
    repaired = {"type": "object", **schema}
    if properties:
        repaired["properties"] = {name: _without_boolean(each) for name, each in properties.items()}
    return repaired


def _without_boolean(schema: Json | bool) -> Json:
    if isinstance(schema, dict):
        return schema
    return {} if schema else {"not": {}}


def as_object(schema: Any) -> Json:
    """Check and repair a schema that must describe an object, or raise `UnusableSchema`."""
    check(schema)
    repaired = repair_root({"properties": {}} if schema == {} else schema)
    if repaired is None:
        raise UnusableSchema('its root must have the type "object"')
    return repaired


def describes_object(schema: Json) -> bool:
    """Without a `type`, a schema is taken to describe an object if it has `properties` or is empty."""
    if "type" in schema:
        return bool(schema["type"] == "object")
    return "properties" in schema or not schema


def wrapped(schema: Json, root_keyword: str = "$schema") -> Json:
    """Return the schema of `{"result": value}`, for clients that accept only objects.

    `root_keyword` stays at the root. References to anything else are updated to its new location.
    """

    def relocate(part: Json) -> Json:
        if isinstance(part.get("$id"), str):
            return part  # Its references are relative to itself.
        moved = subschemas.map_children(part, subschemas.NON_DATA_KEYWORDS, relocate)
        target = str(part.get("$ref"))
        if (target == "#" or target.startswith("#/")) and not target.startswith(f"#/{root_keyword}/"):
            moved["$ref"] = "#/properties/result" + target.removeprefix("#")
        return moved

    inner = dict(relocate(schema))
    root = {root_keyword: inner.pop(root_keyword)} if root_keyword in inner else {}
    return {"type": "object", "properties": {"result": inner}, "required": ["result"], **root}
