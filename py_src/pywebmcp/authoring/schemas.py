"""Turns pydantic's JSON Schemas into ones that MCP clients accept."""

import json
import operator
import re
from collections.abc import Callable, Iterator
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode
from pydantic_core import PydanticSerializationError

from ..core import integers
from ..core.call import Json
from ..schema import subschemas

_KEYWORDS = subschemas.VALIDATED_KEYWORDS | {"contentSchema"}
_DEFINITIONS = "#/$defs/"

# Clients validate results against these formats, which Python's values often fail: a datetime with no zone,
# or a duration with a fraction of a second.
_STRICTER_THAN_PYTHON = ("date-time", "time", "duration")

_TYPES = {
    type(None): "null",
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "string",
    list: "array",
    dict: "object",
}
# By keyword: the types that it limits, and whether a value is within the limit.
_LIMITS: dict[str, tuple[tuple[type, ...], Callable[[Any, Any], object]]] = {
    "minimum": ((int, float), operator.ge),
    "maximum": ((int, float), operator.le),
    "exclusiveMinimum": ((int, float), operator.gt),
    "exclusiveMaximum": ((int, float), operator.lt),
    "minLength": ((str,), lambda value, limit: len(value) >= limit),
    "maxLength": ((str,), lambda value, limit: len(value) <= limit),
    "minItems": ((list,), lambda value, limit: len(value) >= limit),
    "maxItems": ((list,), lambda value, limit: len(value) <= limit),
    "pattern": ((str,), lambda value, pattern: _matches(value, pattern)),
    "format": (
        (str,),
        lambda value, name: value or name not in ("date", "date-time", "uuid", "uri", "email"),
    ),
    "items": ((list,), lambda value, schema: all(may_fit(item, schema) for item in value)),
}
_NUMBER = r"^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$"
# By pydantic's name for a type of key: the text that it can be read from.
_KEY_PATTERNS = {
    "int": r"^-?[0-9]+$",
    "float": _NUMBER,
    "bool": r"^(true|false)$",
}


class _Generator(GenerateJsonSchema):
    # A default such as a sentinel is simply not listed.
    ignored_warning_kinds = GenerateJsonSchema.ignored_warning_kinds | {"non-serializable-default"}

    def encode_default(self, dft: Any) -> Any:
        try:
            return super().encode_default(dft)
        except (ValueError, TypeError) as error:
            # pydantic leaves the default out only for this error, and not, say, for bytes that are not text.
            raise PydanticSerializationError(str(error)) from None

    def dict_schema(self, schema: Any) -> Json:
        result = super().dict_schema(schema)
        if self.mode == "validation":
            if pattern := _KEY_PATTERNS.get(schema.get("keys_schema", {}).get("type")):
                result["propertyNames"] = {"pattern": pattern}
            if "patternProperties" in result:
                result["additionalProperties"] = False
        return result

    def is_subclass_schema(self, schema: Any) -> Json:
        """pydantic would list a class as any value, and then refuse them all."""
        return {"not": {}} if self.mode == "validation" else super().is_subclass_schema(schema)

    def decimal_schema(self, schema: Any) -> Json:
        result = super().decimal_schema(schema)
        for member in alternatives(result) if self.mode == "validation" else ():
            if member.get("type") == "string":
                member.setdefault("pattern", _NUMBER)
        return result

    def get_argument_name(self, argument: Any) -> str:
        """Of several aliases, list the first that is a plain name, as pydantic does for a model."""
        alias = argument.get("alias")
        paths = alias if isinstance(alias, list) else []
        names = (path[0] for path in paths if isinstance(path, list) and len(path) == 1)
        return next(names, None) or super().get_argument_name(argument)

    def set_schema(self, schema: Any) -> Json:
        return self._with_hashable_items(super().set_schema(schema))

    def frozenset_schema(self, schema: Any) -> Json:
        return self._with_hashable_items(super().frozenset_schema(schema))

    def _with_hashable_items(self, schema: Json) -> Json:
        if self.mode == "validation" and not schema.get("items"):
            schema["items"] = {"anyOf": [{"type": name} for name in ("string", "number", "boolean", "null")]}
        return schema

    def field_title_should_be_set(self, schema: Any) -> bool:
        """A title that repeats the field's name only wastes the agent's tokens."""
        return False


def generate(adapter: TypeAdapter[Any], mode: JsonSchemaMode) -> Json:
    """Return the type's schema, with references inlined unless they are recursive."""
    return inline(adapter.json_schema(mode=mode, schema_generator=_Generator), mode)


def inline(root: Json, mode: JsonSchemaMode) -> Json:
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


def with_exact_numbers(schema: Json) -> Json:
    """Move each keyword whose integers JavaScript would round, such as `maximum`, into the description."""

    def rewrite(given: Json) -> Json:
        result = subschemas.map_children(given, _KEYWORDS, rewrite)
        for keyword, value in list(result.items()):
            if any(
                isinstance(leaf, int) and not integers.is_exact(leaf) for _, leaf in integers.leaves(value)
            ):
                note = f"({keyword}: {json.dumps(result.pop(keyword), ensure_ascii=False)})"
                result["description"] = f"{result.get('description', '')} {note}".lstrip()
        return result

    return rewrite(schema) if integers.may_have_large(json.dumps(schema, default=str)) else schema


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
    # pydantic does not check a default, as in `count: int = None`, but would refuse it from a client.
    if mode == "validation" and "default" in schema and not may_fit(schema["default"], schema):
        del schema["default"]
    return schema


def may_fit(value: Any, schema: Json) -> bool:
    """Check the rules that defaults break in practice. A worker does not download a full validator."""
    if members := schema.get("anyOf") or schema.get("oneOf"):
        return any(may_fit(value, member) for member in members)
    if values := choices(schema):
        return value in values
    types = {_TYPES.get(type(value))}
    if type(value) in (int, float) and value % 1 == 0:
        types = {"integer", "number"}
    if isinstance(schema.get("type"), str) and schema["type"] not in types:
        return False
    return all(
        is_within(value, schema[keyword])
        for keyword, (limited, is_within) in _LIMITS.items()
        if type(value) in limited and not isinstance(schema.get(keyword, True), bool)
    )


def _matches(text: str, pattern: str) -> bool:
    try:
        return re.search(pattern, text) is not None
    except re.error:
        return True  # It uses what only pydantic's dialect has.
