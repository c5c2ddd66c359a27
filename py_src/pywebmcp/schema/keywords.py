"""Replacements for the jsonschema keywords that use `re` or float division, are slow, or omit their limit.

Each has the signature that `jsonschema.validators.extend` expects, and starts with jsonschema's message.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any

from jsonschema.exceptions import ValidationError

from .cached_values import CachedArray, equality_key
from .patterns import Search
from .subschemas import Json

Errors = Iterator[ValidationError]
Keyword = Callable[[Any, Any, Any, Json], Iterable[ValidationError] | None]
"""Takes the validator, the keyword's value, the instance and the schema that has the keyword."""


def multiple_of(validator: Any, step: float, instance: Any, schema: Json) -> Errors:
    # In decimal, 19.99 is a multiple of 0.01. In floating point, it is not.
    if validator.is_type(instance, "number") and Fraction(str(instance)) % Fraction(str(step)):
        yield ValidationError(f"{instance!r} is not a multiple of {step}")


def unique_items(validator: Any, is_required: bool, instance: Any, schema: Json) -> Errors:
    applies = is_required and validator.is_type(instance, "array")
    if applies and len(set(map(equality_key, instance))) < len(instance):
        yield ValidationError(f"{instance!r} has non-unique elements")


def enum(validator: Any, allowed: list[Any], instance: Any, schema: Json) -> Errors:
    # A list in one of the metaschemas is not ours.
    allowed = allowed if isinstance(allowed, CachedArray) else CachedArray(allowed)
    if equality_key(instance) not in allowed.item_keys:
        yield ValidationError(f"{instance!r} is not one of {allowed!r}")


def union(standard: Keyword) -> Keyword:
    """Return an `anyOf` or `oneOf` that looks a value up among constants, such as a select's options."""

    def keyword(
        validator: Any, branches: list[Any], instance: Any, schema: Json
    ) -> Iterable[ValidationError] | None:
        # A lone branch is kept, because its own error is clearer than the union's.
        if len(branches) > 1 and isinstance(branches, CachedArray) and branches.schemas_by_const:
            branches = branches.schemas_by_const.get(equality_key(instance), [])
        return standard(validator, branches, instance, schema)

    return keyword


def _size_keywords(suffix: str, json_type: str, too_small: str, too_large: str) -> dict[str, Keyword]:
    def minimum(validator: Any, limit: int, instance: Any, schema: Json) -> Errors:
        if validator.is_type(instance, json_type) and len(instance) < limit:
            problem = "should be non-empty" if limit == 1 else too_small
            yield ValidationError(
                f"{instance!r} {problem}: the minimum is {limit}, and it has {len(instance)}"
            )

    def maximum(validator: Any, limit: int, instance: Any, schema: Json) -> Errors:
        if validator.is_type(instance, json_type) and len(instance) > limit:
            problem = "is expected to be empty" if limit == 0 else too_large
            yield ValidationError(
                f"{instance!r} {problem}: the maximum is {limit}, and it has {len(instance)}"
            )

    return {f"min{suffix}": minimum, f"max{suffix}": maximum}


SIZE_KEYWORDS = {
    **_size_keywords("Length", "string", "is too short", "is too long"),
    **_size_keywords("Items", "array", "is too short", "is too long"),
    **_size_keywords("Properties", "object", "does not have enough properties", "has too many properties"),
}


def additional_names(instance: Json, schema: Json, search: Search) -> list[str]:
    """Return the names that neither `properties` nor `patternProperties` covers."""
    properties, patterns = schema.get("properties", {}), schema.get("patternProperties", {})
    return [
        name
        for name in instance
        if name not in properties and not any(search(pattern, name) for pattern in patterns)
    ]


def pattern_keywords(standard: Mapping[str, Keyword], search: Search) -> dict[str, Keyword]:
    """Return the keywords that match patterns, using `search`. `standard` has jsonschema's own."""

    def pattern(validator: Any, regex: str, instance: Any, schema: Json) -> Errors:
        if validator.is_type(instance, "string") and not search(regex, instance):
            yield ValidationError(f"{instance!r} does not match {regex!r}")

    def pattern_properties(validator: Any, patterns: Json, instance: Any, schema: Json) -> Errors:
        if not validator.is_type(instance, "object"):
            return
        for regex, subschema in patterns.items():
            for name, value in instance.items():
                if search(regex, name):
                    yield from validator.descend(value, subschema, path=name, schema_path=regex)

    def additional_properties(
        validator: Any, subschema: Any, instance: Any, schema: Json
    ) -> Iterable[ValidationError] | None:
        if "patternProperties" not in schema or not validator.is_type(instance, "object"):
            return standard["additionalProperties"](validator, subschema, instance, schema)
        additional = {name: instance[name] for name in additional_names(instance, schema, search)}
        if subschema is not False or not additional:
            return standard["additionalProperties"](validator, subschema, additional, {})
        names = ", ".join(map(repr, sorted(additional)))
        patterns = ", ".join(map(repr, sorted(schema["patternProperties"])))
        verb = "does" if len(additional) == 1 else "do"
        return [ValidationError(f"{names} {verb} not match any of the regexes: {patterns}")]

    return {
        "pattern": pattern,
        "patternProperties": pattern_properties,
        "additionalProperties": additional_properties,
    }
