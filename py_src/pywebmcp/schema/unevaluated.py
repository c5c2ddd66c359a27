"""`unevaluatedItems` and `unevaluatedProperties`. jsonschema's own take quadratic time, and use `re`."""

from collections.abc import Iterator
from typing import Any

from jsonschema.exceptions import ValidationError

from .keywords import Errors, Keyword, additional_names
from .patterns import Search
from .references import REFERENCE_KEYWORDS, enter, first_errors, follow
from .subschemas import Json


def unevaluated_items(validator: Any, subschema: Any, instance: Any, schema: Json) -> Errors:
    if not validator.is_type(instance, "array"):
        return
    remaining = dict(enumerate(instance))
    for applied in _applied_in_place(validator, instance):
        if "items" in applied.schema:
            return
        for index in range(len(applied.schema.get("prefixItems", []))):
            remaining.pop(index, None)
        remaining = _not_accepted(applied, ("contains", "unevaluatedItems"), remaining)
    if remaining:
        yield ValidationError(
            f"Unevaluated items are not allowed ({_listed([*remaining.values()])} unexpected)"
        )


def unevaluated_properties_keyword(search: Search) -> Keyword:
    def unevaluated_properties(validator: Any, subschema: Any, instance: Any, schema: Json) -> Errors:
        if not validator.is_type(instance, "object"):
            return
        remaining = instance
        for applied in _applied_in_place(validator, instance):
            remaining = {name: instance[name] for name in additional_names(remaining, applied.schema, search)}
            remaining = _not_accepted(applied, ("additionalProperties", "unevaluatedProperties"), remaining)
        if remaining and subschema is False:
            yield ValidationError(
                f"Unevaluated properties are not allowed ({_listed(sorted(remaining))} unexpected)"
            )
        elif remaining:
            yield ValidationError(
                "Unevaluated properties are not valid under the given schema "
                f"({_listed([*remaining])} unevaluated and invalid)"
            )

    return unevaluated_properties


def _applied_in_place(validator: Any, instance: Any) -> Iterator[Any]:
    """Yield the validator of each schema that evaluates members of the instance, the given one last."""
    schema = validator.schema
    if isinstance(schema, bool):
        return
    inner = [follow(validator, schema[keyword]) for keyword in REFERENCE_KEYWORDS if keyword in schema]
    branches = [branch for keyword in ("allOf", "anyOf", "oneOf") for branch in schema.get(keyword, [])]
    applicable = [branch for branch in branches if not first_errors(enter(validator, branch), instance)]
    if "if" in schema:
        fails = first_errors(enter(validator, schema["if"]), instance)
        applicable += [schema.get(keyword, True) for keyword in (["else"] if fails else ["if", "then"])]
    if isinstance(instance, dict):
        applicable += [each for name, each in schema.get("dependentSchemas", {}).items() if name in instance]
    for each in inner + [enter(validator, subschema) for subschema in applicable]:
        yield from _applied_in_place(each, instance)
    yield validator


def _not_accepted(validator: Any, keywords: tuple[str, ...], members: dict[Any, Any]) -> dict[Any, Any]:
    """Return the members that none of these keywords' subschemas accepts."""
    for keyword in keywords:
        if (subschema := validator.schema.get(keyword, False)) is not False:
            inner = enter(validator, subschema)
            members = {key: member for key, member in members.items() if first_errors(inner, member)}
    return members


def _listed(values: list[Any]) -> str:
    return f"{', '.join(map(repr, values))} {'was' if len(values) == 1 else 'were'}"
