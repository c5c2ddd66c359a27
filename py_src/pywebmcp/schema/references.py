"""Follows `$ref` and `$dynamicRef`, and checks a value against each target only once.

This is the one place that uses jsonschema's private `_resolver`. Nothing public gives a reference's target.
See tests/build/test_private_apis.py.
"""

from collections.abc import Hashable
from typing import Any

from jsonschema.exceptions import ValidationError
from referencing.jsonschema import DRAFT202012

from .cached_values import CachedObject, CachedValue
from .keywords import Errors
from .subschemas import Json

MAX_ERRORS = 5
"""How many errors a message reports, and so how many are worth finding."""
REFERENCE_KEYWORDS = ("$ref", "$dynamicRef")


def follow(validator: Any, reference: str) -> Any:
    """Return the validator of the schema that the reference names."""
    target = validator._resolver.lookup(reference)
    return validator.evolve(schema=target.contents, _resolver=target.resolver)


def enter(validator: Any, subschema: Any) -> Any:
    """Return the validator of a subschema, whose `$id` may change what its references mean."""
    resource = DRAFT202012.create_resource(subschema)
    return validator.evolve(schema=subschema, _resolver=validator._resolver.in_subresource(resource))


def reference(validator: Any, uri: str, instance: Any, schema: Json) -> Errors:
    for error in first_errors(follow(validator, uri), instance):
        yield ValidationError.create_from(error)  # Each enclosing keyword adds to an error's path.


def properties(validator: Any, subschemas: Json, instance: Any, schema: Json) -> Errors:
    """jsonschema makes a validator for each property of each value, which costs more than the check."""
    if not isinstance(instance, dict):
        return
    for name, subschema in subschemas.items():
        if name not in instance:
            continue
        if not isinstance(subschema, CachedObject) or getattr(validator, "HAS_DYNAMIC_ANCHORS", True):
            yield from validator.descend(instance[name], subschema, path=name)
            continue
        subschema.validator = subschema.validator or enter(validator, subschema)
        for error in subschema.validator.iter_errors(instance[name]):
            error.path.appendleft(name)
            yield error


def first_errors(validator: Any, instance: Any) -> list[ValidationError]:
    """Return up to `MAX_ERRORS` errors, which the caller must not change."""
    known = instance.errors if isinstance(instance, CachedValue) else {}
    key = id(validator.schema), _dynamic_scope(validator)
    if key not in known:
        errors = []
        # `list(islice(...))` would recurse through C, and the browser's stack is small.
        for error in validator.iter_errors(instance):
            errors.append(error)
            if len(errors) == MAX_ERRORS:
                break
        known[key] = errors
    return known[key]


def _dynamic_scope(validator: Any) -> Hashable:
    """Return what decides the target of a `$dynamicRef`: the resources entered so far, outermost first."""
    if not getattr(validator, "HAS_DYNAMIC_ANCHORS", True):
        return ()
    uris = [uri for uri, _ in validator._resolver.dynamic_scope()]
    return tuple(dict.fromkeys(reversed(uris)))
