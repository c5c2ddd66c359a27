"""Checks values with jsonschema. Importing it is slow in a page, so the first check imports this module."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from importlib import import_module
from itertools import islice
from types import SimpleNamespace
from typing import Any

import jsonschema
from jsonschema.exceptions import ValidationError, best_match
from referencing import Registry
from referencing.exceptions import Unresolvable

from .errors import AuthorError
from .patterns import Search
from .schemas import DIALECTS, dialect

_MAX_FAULTS = 5
_MAX_FAULT_LENGTH = 300
# jsonschema has no setting for its regular expressions; these modules call `re.search`.
_MATCHERS = [
    vars(import_module(f"jsonschema.{name}")) for name in ("_keywords", "_legacy_keywords", "_utils")
]


def _multiple_of(validator: Any, step: float, value: Any, schema: Any) -> Iterator[ValidationError]:
    # As written, 19.99 is a multiple of 0.01. As floats, it is not.
    if validator.is_type(value, "number") and Fraction(str(value)) % Fraction(str(step)):
        yield ValidationError(f"{value!r} is not a multiple of {step}")


@cache
def _validator_class(name: str) -> Any:
    extend: Any = jsonschema.validators.extend
    return extend(getattr(jsonschema, name), {"multipleOf": _multiple_of})


def _describe(error: ValidationError, root: str) -> str:
    error = best_match([error])
    message = error.message
    if len(message) > _MAX_FAULT_LENGTH:
        message = f"{message[: _MAX_FAULT_LENGTH // 2]} … {message[-_MAX_FAULT_LENGTH // 2 :]}"
    field = ".".join(map(str, error.absolute_path)) or root
    return f"{field}: {message} (rule: {error.validator or 'false'})"


class Validator:
    def __init__(self, schema: Any, search: Search) -> None:
        self._patterns = SimpleNamespace(search=search)
        cls = _validator_class(DIALECTS[dialect(schema)])
        if isinstance(schema, dict):
            # With `$schema` in place, a reference to the root would switch to jsonschema's own class.
            schema = {keyword: value for keyword, value in schema.items() if keyword != "$schema"}
        # An explicit registry is what stops jsonschema from fetching references.
        self._validator = cls(schema, registry=Registry())

    def validation_errors(self, value: Any, root: str) -> str:
        """Name each field that breaks a rule, and the rule. `root` names the value as a whole."""
        standard = _MATCHERS[0]["re"]
        try:
            for module in _MATCHERS:
                module["re"] = self._patterns
            errors = islice(self._validator.iter_errors(value), _MAX_FAULTS)
            return "; ".join([_describe(error, root) for error in errors])
        except Unresolvable as error:
            raise AuthorError(f"its reference to {error.ref} leads nowhere, and is never fetched") from None
        except RecursionError:
            raise AuthorError("its references form a loop") from None
        except Exception as error:
            raise AuthorError(str(error)) from error
        finally:
            for module in _MATCHERS:
                module["re"] = standard
