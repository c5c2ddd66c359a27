"""Makes a page's schemas fit for MCP clients, and finds those that cannot be used. It needs no validator."""

from collections.abc import Callable, Iterator
from typing import Any

from .call import Json
from .errors import AuthorError

DEFAULT_DIALECT = "json-schema.org/draft/2020-12/schema"
DIALECTS = {
    DEFAULT_DIALECT: "Draft202012Validator",
    "json-schema.org/draft/2019-09/schema": "Draft201909Validator",
    "json-schema.org/draft-07/schema": "Draft7Validator",
    "json-schema.org/draft-06/schema": "Draft6Validator",
    "json-schema.org/draft-04/schema": "Draft4Validator",
}
_TYPES = ("object", "array", "string", "number", "integer", "boolean", "null")

_Rule = tuple[str, Callable[[Any], bool]]
_NUMBER: _Rule = ("a number", lambda value: isinstance(value, int | float))
_TEXT: _Rule = ("a string", lambda value: isinstance(value, str))
_LIST: _Rule = ("a list", lambda value: isinstance(value, list))
_MAP: _Rule = ("an object", lambda value: isinstance(value, dict))

_ONE = ("additionalProperties", "unevaluatedProperties", "unevaluatedItems", "additionalItems")
_ONE_SCHEMA = frozenset((*_ONE, "items", "contains", "propertyNames", "not", "if", "then", "else"))
_LIST_OF_SCHEMAS = frozenset(("allOf", "anyOf", "oneOf", "prefixItems"))
_MAP_OF_SCHEMAS = frozenset(("properties", "patternProperties", "dependentSchemas", "$defs", "definitions"))
_RULES: dict[str, _Rule] = {
    "type": (
        f"one of {', '.join(_TYPES)}",
        lambda value: all(name in _TYPES for name in (value if isinstance(value, list) else [value])),
    ),
    "required": (
        "a list of names",
        lambda value: isinstance(value, list) and all(isinstance(name, str) for name in value),
    ),
    "multipleOf": ("a number above zero", lambda value: isinstance(value, int | float) and value > 0),
    **dict.fromkeys(("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"), _NUMBER),
    **{end + size: _NUMBER for end in ("min", "max") for size in ("Length", "Items", "Properties")},
    **dict.fromkeys(("pattern", "$ref", "$schema"), _TEXT),
    **dict.fromkeys(("enum", *_LIST_OF_SCHEMAS), _LIST),
    **dict.fromkeys(_MAP_OF_SCHEMAS, _MAP),
}


def dialect(schema: Any) -> str:
    """Name the dialect, whichever way its address is spelled."""
    address = schema.get("$schema") if isinstance(schema, dict) else None
    return address.rstrip("#").rpartition("://")[2] if isinstance(address, str) else DEFAULT_DIALECT


def _walk(schema: Any, path: str, tuples: bool) -> Iterator[Json]:
    """Give every subschema, and raise for a keyword whose value a validator cannot use."""
    if isinstance(schema, bool):
        return
    if not isinstance(schema, dict):
        raise AuthorError(f"{path or 'it'} must be an object")
    yield schema
    for keyword, value in schema.items():
        if (rule := _RULES.get(keyword)) and not rule[1](value):
            # Many pages mark a plain field with `required: true`, which means nothing and harms nothing.
            if keyword == "required" and schema.get("type", "object") != "object":
                continue
            raise AuthorError(f"{path}/{keyword} must be {rule[0]}")
        if keyword in _MAP_OF_SCHEMAS:
            for name, inner in value.items():
                yield from _walk(inner, f"{path}/{keyword}/{name}", tuples)
        elif keyword in _LIST_OF_SCHEMAS or (keyword == "items" and tuples and isinstance(value, list)):
            for index, inner in enumerate(value):
                yield from _walk(inner, f"{path}/{keyword}/{index}", tuples)
        elif keyword in _ONE_SCHEMA:
            yield from _walk(value, f"{path}/{keyword}", tuples)


def check(schema: Any) -> None:
    """Raise `AuthorError`, naming the place, if the schema cannot be used."""
    if dialect(schema) not in DIALECTS:
        raise AuthorError(f"the dialect {schema['$schema']} is not supported")
    parts = list(_walk(schema, "", dialect(schema) != DEFAULT_DIALECT))
    for part in parts:
        target = part.get("$ref", "#")
        local = target.startswith("#") or dialect({"$schema": target}) in DIALECTS
        if not local and not any("$id" in other for other in parts):
            raise AuthorError(f"it refers to {target}, and schemas are never fetched")


def as_object(schema: Any) -> Json:
    """Check a schema, and give it as clients want it: an object at the root, and no boolean properties."""
    check(schema)
    if not isinstance(schema, dict) or schema.get("type", "object") != "object":
        raise AuthorError('its root must have the type "object"')
    if not schema:
        return {"type": "object", "properties": {}}
    listed = {"type": "object", **schema}
    if "properties" in schema:
        listed["properties"] = {
            name: inner if isinstance(inner, dict) else {} if inner else {"not": {}}
            for name, inner in schema["properties"].items()
        }
    return listed


def describes_object(schema: Json) -> bool:
    return schema.get("type", "object" if "properties" in schema or not schema else None) == "object"


def _moved(value: Any) -> Any:
    if isinstance(value, list):
        return [_moved(item) for item in value]
    if not isinstance(value, dict) or isinstance(value.get("$id"), str):
        return value
    moved = {key: _moved(item) for key, item in value.items()}
    if isinstance(target := value.get("$ref"), str) and (target == "#" or target.startswith("#/")):
        moved["$ref"] = f"#/properties/result{target[1:]}"
    return moved


def wrapped(schema: Json) -> Json:
    """Give the schema of `{"result": value}`, for clients that take only objects."""
    inner = dict(_moved(schema))
    root = {"$schema": inner.pop("$schema")} if "$schema" in inner else {}
    return {**root, "type": "object", "properties": {"result": inner}, "required": ["result"]}
