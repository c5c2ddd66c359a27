"""Validates values with jsonschema. That is slow to import in a page, so this module loads on first use."""

from functools import cache
from typing import Any

from jsonschema import Draft202012Validator, validators
from jsonschema.exceptions import ValidationError, relevance
from referencing import Registry
from referencing.exceptions import Unresolvable

from . import keywords, references, subschemas, unevaluated
from .cached_values import cached_copy, shorten
from .patterns import Search
from .schemas import UnusableSchema
from .subschemas import Json

_REVISITING_KEYWORDS = {*references.REFERENCE_KEYWORDS, "unevaluatedItems", "unevaluatedProperties"}
_SHALLOW_DEPTH = 32
"""Only a loop of references can exhaust the stack on a value that is no deeper than this."""


class Validator:
    def __init__(self, schema: Any, search: Search) -> None:
        """The schema is read as 2020-12. `upgrade.py` rewrites an older one."""
        used = {keyword for part in subschemas.objects(schema) for keyword in part}
        self._revisits = bool(used & _REVISITING_KEYWORDS)
        if isinstance(schema, dict):
            schema = cached_copy(_without_dialects(schema))
        # An explicit registry stops jsonschema from fetching references.
        self._validator = _extended_class(search, "$dynamicAnchor" in used)(schema, registry=Registry())

    def validation_errors(self, value: Any, root: str) -> str:
        """Name each invalid field and the rule that it breaks. `root` is the name of the whole value."""
        try:
            instance = cached_copy(value) if self._revisits else value
            return "; ".join(
                [_describe(each, root) for each in references.first_errors(self._validator, instance)]
            )
        except Unresolvable as error:
            raise UnusableSchema(
                f"its reference to {error.ref} leads nowhere, and is never fetched"
            ) from None
        except RecursionError:
            if _is_deeper(value, _SHALLOW_DEPTH):
                return f"{root}: too deeply nested to check against the schema"
            raise UnusableSchema("its references form a loop") from None
        except Exception as error:
            raise UnusableSchema(str(error)) from error


@cache
def _extended_class(search: Search, has_dynamic_anchors: bool) -> Any:
    extend: Any = validators.extend
    replacements = {
        "enum": keywords.enum,
        "multipleOf": keywords.multiple_of,
        "properties": references.properties,
        "uniqueItems": keywords.unique_items,
        **{name: keywords.union(Draft202012Validator.VALIDATORS[name]) for name in ("anyOf", "oneOf")},
        **keywords.SIZE_KEYWORDS,
        **keywords.pattern_keywords(Draft202012Validator.VALIDATORS, search),
        **dict.fromkeys(references.REFERENCE_KEYWORDS, references.reference),
        "unevaluatedItems": unevaluated.unevaluated_items,
        "unevaluatedProperties": unevaluated.unevaluated_properties_keyword(search),
    }
    cls = extend(Draft202012Validator, replacements)
    cls.HAS_DYNAMIC_ANCHORS = has_dynamic_anchors  # For `references`, which sees only the validator.
    return cls


def _without_dialects(schema: Json) -> Json:
    """At a `$schema`, jsonschema would switch to a class of its own, which lacks our keywords."""
    result = subschemas.map_children(schema, subschemas.NON_DATA_KEYWORDS, _without_dialects)
    if isinstance(result.get("$schema"), str):
        del result["$schema"]
    return result


def _is_deeper(value: Any, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    members = value.values() if isinstance(value, dict) else value
    return depth == 0 or any(_is_deeper(member, depth - 1) for member in members)


def _describe(error: ValidationError, root: str) -> str:
    # Branches share their cached errors, so `parent` and `absolute_path` may belong to another branch.
    path = [*error.path]
    while cause := _clearest_cause(error):
        error = cause
        path += error.path
    field = ".".join(map(str, path)) or root
    return f"{field}: {shorten(error.message)} (rule: {error.validator or 'false'})"


def _clearest_cause(error: ValidationError) -> ValidationError | None:
    """Return the deepest error in the branches of an `anyOf` or `oneOf`, unless they disagree about it."""
    rank: Any = relevance
    best = min(map(rank, error.context), default=None)
    causes = [cause for cause in error.context if rank(cause) == best]
    agree_on_member = len({cause.message for cause in causes}) == 1 and causes[0].path
    return causes[0] if len(causes) == 1 or agree_on_member else None
