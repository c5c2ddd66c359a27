"""Finds and removes what is not valid JSON Schema 2020-12. This is too slow for the page to do."""

import json
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from jsonschema_specifications import REGISTRY  # type: ignore[import-untyped]
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from pywebmcp.devtools.client.messages import Json
from pywebmcp.schema import schemas, subschemas

# Formats are not checked: that would read each pattern as Python's, and patterns are JavaScript's.
_VALIDATOR = Draft202012Validator(Draft202012Validator.META_SCHEMA)
_MAX_MESSAGE_LENGTH = 200

Problem = tuple[subschemas.Path, str]


def without_problems(schema: Json) -> tuple[Json, list[Problem]]:
    """Return a copy without the parts that a client would refuse, and the place and reason of each."""
    result: Json = json.loads(json.dumps(schema))
    removed: list[Problem] = []
    # Removing a part can break a reference to it.
    while found := _problems(json.dumps(result)):
        parts = dict(subschemas.walk(result, subschemas.VALIDATED_KEYWORDS))
        for path, _ in found:
            _remove(parts, path)
        removed += found
    return result, removed


def _remove(parts: dict[subschemas.Path, Any], path: subschemas.Path) -> None:
    """Remove the innermost keyword around `path`. A member that should be a schema becomes an empty one."""
    depth = max(length for length in range(len(path)) if isinstance(parts.get(path[:length]), dict))
    owner, (keyword, *rest) = parts[path[:depth]], path[depth:]
    container = dict if keyword in subschemas.MAP_KEYWORDS else list
    holds_schemas = keyword in subschemas.MAP_KEYWORDS | subschemas.LIST_KEYWORDS
    if rest and holds_schemas and isinstance(owner.get(keyword), container):
        owner[keyword][rest[0]] = {}
    else:
        owner.pop(keyword, None)


@lru_cache(maxsize=1024)
def _problems(text: str) -> list[Problem]:
    """Cached, because clients list the same tools after every change and navigation."""
    schema = json.loads(text)
    errors = (best_match([error]) for error in _VALIDATOR.iter_errors(schema))
    found = {tuple(error.absolute_path): error.message[:_MAX_MESSAGE_LENGTH] for error in errors}
    return list(found.items()) or list(_unknown_addresses(schema))


def _unknown_addresses(schema: Json) -> Iterator[Problem]:
    """The metaschema accepts any `$schema` and `$ref`, but a client must be able to follow them."""
    resolvers: dict[subschemas.Path, Any] = {}
    for path, part in subschemas.walk(schema, subschemas.VALIDATED_KEYWORDS):
        if not isinstance(part, dict):
            continue
        if schemas.dialect(part) != schemas.DEFAULT_DIALECT:
            yield (*path, "$schema"), f"the dialect {part['$schema']} is unknown"
        try:
            resource = DRAFT202012.create_resource(part)
            outer = resolvers.get(path[:-1]) or resolvers.get(path[:-2])
            resolver = outer.in_subresource(resource) if outer else REGISTRY.resolver_with_root(resource)
            resolvers[path] = resolver
            if "$ref" in part:
                resolver.lookup(part["$ref"])
        except (Unresolvable, ValueError, TypeError, AttributeError):
            keyword = "$ref" if "$ref" in part else "$id"
            if keyword in part:
                yield (*path, keyword), f"{part[keyword]} is not an address within the schema"
