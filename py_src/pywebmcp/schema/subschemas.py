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
_NAMING_KEYWORDS = MAP_KEYWORDS | {"dependencies"}
_DATA_KEYWORDS = frozenset({"const", "default", "enum", "examples"})


class _NonDataKeywords:
    def __contains__(self, keyword: object) -> bool:
        return keyword not in _DATA_KEYWORDS


NON_DATA_KEYWORDS = _NonDataKeywords()
"""Every keyword that may hold a subschema. A `$ref` can point into an unknown one, such as `components`."""

Path = tuple[str | int, ...]


def _children(schema: Json, keywords: Container[str]) -> list[tuple[Path, Any]]:
    """Return each direct subschema after its path: its keyword, and its name or index if it has one."""
    children: list[tuple[Path, Any]] = []
    for keyword, value in schema.items():
        if keyword not in keywords:
            continue
        if keyword in _NAMING_KEYWORDS and isinstance(value, dict):
            children += [((keyword, name), child) for name, child in value.items()]
        elif isinstance(value, list):
            children += [((keyword, index), child) for index, child in enumerate(value)]
        else:
            children.append(((keyword,), value))
    return children


def walk(schema: Any, keywords: Container[str], path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Yield the schema and everything that stands in a subschema's place, parents first, with their paths."""
    yield path, schema
    if isinstance(schema, dict):
        for steps, child in _children(schema, keywords):
            yield from walk(child, keywords, path + steps)


def objects(schema: Any) -> list[Json]:
    """Return the objects that `walk` finds under `NON_DATA_KEYWORDS`. Without paths, that is much quicker."""
    found = [schema] if isinstance(schema, dict) else []
    for part in found:
        for keyword, value in part.items():
            if isinstance(value, (dict, list)) and keyword not in _DATA_KEYWORDS:
                if isinstance(value, dict):
                    value = value.values() if keyword in _NAMING_KEYWORDS else [value]
                found += [child for child in value if isinstance(child, dict)]
    return found


def map_children(schema: Json, keywords: Container[str], transform: Callable[[Json], Json]) -> Json:
    """Return a copy in which each direct subschema that is an object has been transformed."""
    result = dict(schema)
    for path, child in _children(schema, keywords):
        keyword = str(path[0])
        if not isinstance(child, dict):
            continue
        if len(path) == 1:
            result[keyword] = transform(child)
            continue
        if result[keyword] is schema[keyword]:
            result[keyword] = schema[keyword].copy()
        result[keyword][path[1]] = transform(child)
    return result
