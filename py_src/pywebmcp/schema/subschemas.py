"""Traverses a JSON Schema by keyword, so that property names and default values are never read as keywords.

Each function takes the keywords to descend into, and accepts malformed schemas.
"""

from collections.abc import Callable, Container, Iterator
from typing import Any

Json = dict[str, Any]

LIST_KEYWORDS = frozenset({"allOf", "anyOf", "oneOf", "prefixItems"})
MAP_KEYWORDS = frozenset({"properties", "patternProperties", "dependentSchemas", "$defs", "definitions"})
SINGLE_KEYWORDS = frozenset(
    {"items", "additionalItems", "unevaluatedItems", "contains"}
    | {"additionalProperties", "unevaluatedProperties", "propertyNames"}
    | {"not", "if", "then", "else"}
)
VALIDATED_KEYWORDS = LIST_KEYWORDS | MAP_KEYWORDS | SINGLE_KEYWORDS
"""The keywords whose subschemas a validator reads."""


class _NonDataKeywords:
    def __contains__(self, keyword: object) -> bool:
        return keyword not in ("const", "default", "enum", "examples")


NON_DATA_KEYWORDS = _NonDataKeywords()
"""Every keyword that may hold a subschema. A `$ref` can point into an unknown one, such as `components`."""

Path = tuple[str | int, ...]


def _children(schema: Json, keywords: Container[str]) -> Iterator[tuple[str, str | int | None, Any]]:
    """Yield each direct subschema, after its keyword and its name or index there, if it has one."""
    for keyword, value in schema.items():
        if keyword not in keywords:
            continue
        if (keyword in MAP_KEYWORDS or keyword == "dependencies") and isinstance(value, dict):
            yield from ((keyword, name, child) for name, child in value.items())
        elif isinstance(value, list):
            yield from ((keyword, index, child) for index, child in enumerate(value))
        else:
            yield keyword, None, value


def walk(schema: Any, keywords: Container[str], path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Yield the schema and everything that stands in a subschema's place, parents first, with their paths."""
    yield path, schema
    if isinstance(schema, dict):
        for keyword, key, child in _children(schema, keywords):
            yield from walk(child, keywords, (*path, keyword) if key is None else (*path, keyword, key))


def map_children(schema: Json, keywords: Container[str], transform: Callable[[Json], Json]) -> Json:
    """Return a copy in which each direct subschema that is an object has been transformed."""
    result = dict(schema)
    for keyword, key, child in _children(schema, keywords):
        if not isinstance(child, dict):
            continue
        if key is None:
            result[keyword] = transform(child)
            continue
        if result[keyword] is schema[keyword]:
            result[keyword] = schema[keyword].copy()
        result[keyword][key] = transform(child)
    return result
