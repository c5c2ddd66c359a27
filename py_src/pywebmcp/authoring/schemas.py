"""Turns pydantic's JSON Schemas into ones that MCP clients accept."""

import json
from collections.abc import Iterator
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode

from ..core import subschemas
from ..core.call import Json

_KEYWORDS = subschemas.VALIDATED_KEYWORDS | {"contentSchema"}
_DEFINITIONS = "#/$defs/"

# Clients validate results against these formats, which Python's values often fail: a datetime with no zone,
# or a duration with a fraction of a second.
_STRICTER_THAN_PYTHON = ("date-time", "time", "duration")


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        """A title that repeats the field's name only wastes the agent's tokens."""
        return False


def generate(adapter: TypeAdapter[Any], mode: JsonSchemaMode) -> Json:
    """Return the type's schema, with references inlined unless they are recursive."""
    root = adapter.json_schema(mode=mode, schema_generator=_Generator)
    definitions: Json = root.pop("$defs", {})
    recursive: set[str] = set()

    def expand(schema: Json, path: tuple[str, ...]) -> Json:
        name = schema.get("$ref", "").removeprefix(_DEFINITIONS)
        if name in path:
            recursive.add(name)
        elif name in definitions:
            siblings = {key: value for key, value in schema.items() if key != "$ref"}
            return expand(definitions[name] | siblings, (*path, name))
        expanded = subschemas.map_children(schema, _KEYWORDS, lambda child: expand(child, path))
        return _drop_unportable_keywords(expanded, mode)

    root = expand(root, ())
    kept: Json = {}
    while missing := sorted(recursive - kept.keys()):
        kept |= {name: expand(definitions[name], tuple(recursive)) for name in missing}
    return root | {"$defs": kept} if kept else root


def alternatives(schema: Json) -> Iterator[Json]:
    """Yield the members of a union, or else the schema itself."""
    members = schema.get("anyOf") or schema.get("oneOf")
    if members:
        for member in members:
            yield from alternatives(member)
    else:
        yield schema


def allows_string(schema: Json) -> bool:
    def is_string(member: Json) -> bool:
        if values := choices(member):
            return any(isinstance(value, str) for value in values)
        return "string" in member.get("type", "string")

    return any(map(is_string, alternatives(schema)))


def choices(schema: Json) -> list[Any]:
    """Return the values that a `Literal` or an enum names."""
    return [
        value
        for member in alternatives(schema)
        for value in ([member["const"]] if "const" in member else member.get("enum", []))
    ]


def _drop_unportable_keywords(schema: Json, mode: JsonSchemaMode) -> Json:
    schema.pop("discriminator", None)  # OpenAPI's keyword, which points at the inlined definitions.
    if mode == "serialization":
        # pydantic has checked it. A client would check again in another dialect, where `\w` is only ASCII.
        schema.pop("pattern", None)
        if schema.get("format") in _STRICTER_THAN_PYTHON:
            del schema["format"]
    if "default" in schema:
        try:
            json.dumps(schema["default"], allow_nan=False)
        except ValueError:
            del schema["default"]
    return schema
