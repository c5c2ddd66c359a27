"""Validates values with jsonschema. That is slow to import in a page, so this module loads on first use."""

from functools import cache
from itertools import islice
from typing import Any

import jsonschema
from jsonschema.exceptions import ValidationError, best_match
from referencing import Registry
from referencing.exceptions import Unresolvable

from . import subschemas
from .call import Json
from .errors import AuthorError
from .keywords import multiple_of, pattern_keywords
from .patterns import Search
from .schemas import DIALECTS, dialect
from .unevaluated import unevaluated_keywords

_MAX_ERRORS = 5
_MAX_MESSAGE_LENGTH = 300


class Validator:
    def __init__(self, schema: Any, search: Search) -> None:
        self._search = search
        self._needs_unevaluated = _keywords_in(schema) >= {"unevaluatedProperties", "patternProperties"}
        cls = self._class_for(schema)
        if isinstance(schema, dict):
            without_dialect = {keyword: value for keyword, value in schema.items() if keyword != "$schema"}
            schema = self._redirect_dialects(without_dialect)
        # An explicit registry stops jsonschema from fetching references.
        self._validator = cls(schema, registry=Registry())

    def validation_errors(self, value: Any, root: str) -> str:
        """Name each invalid field and the rule that it breaks. `root` is the name of the whole value."""
        try:
            errors = islice(self._validator.iter_errors(value), _MAX_ERRORS)
            return "; ".join([_describe(error, root) for error in errors])
        except Unresolvable as error:
            raise AuthorError(f"its reference to {error.ref} leads nowhere, and is never fetched") from None
        except RecursionError:
            raise AuthorError("its references form a loop") from None
        except Exception as error:
            raise AuthorError(str(error)) from error

    def _class_for(self, schema: Any) -> Any:
        return _extended_class(DIALECTS[dialect(schema)], self._search, self._needs_unevaluated)

    def _redirect_dialects(self, schema: Json) -> Json:
        """Make each `$schema` name our class for that dialect, or jsonschema would switch to its own."""
        result = subschemas.map_children(schema, subschemas.NON_DATA_KEYWORDS, self._redirect_dialects)
        if isinstance(schema.get("$schema"), str) and dialect(schema) in DIALECTS:
            result["$schema"] = self._class_for(schema).META_SCHEMA["$id"]
        return result


@cache
def _extended_class(name: str, search: Search, needs_unevaluated: bool) -> Any:
    """Extend the jsonschema class of that name, and register the result under a `$schema` of its own."""
    standard = getattr(jsonschema, name)
    keywords = {"multipleOf": multiple_of, **pattern_keywords(standard.VALIDATORS, search)}
    if needs_unevaluated and "unevaluatedProperties" in standard.VALIDATORS:
        keywords |= unevaluated_keywords(standard.VALIDATORS | keywords, search)
    validators: Any = jsonschema.validators
    cls = validators.extend(standard, keywords)
    uri = f"urn:pywebmcp:{name}:{id(cls)}"
    cls.META_SCHEMA = {"$id": uri, "id": uri}  # Draft 4 reads `id`.
    return validators.validates(uri)(cls)


def _keywords_in(schema: Any) -> set[str]:
    parts = subschemas.walk(schema, subschemas.NON_DATA_KEYWORDS)
    return {keyword for _, part in parts if isinstance(part, dict) for keyword in part}


def _describe(error: ValidationError, root: str) -> str:
    error = best_match([error])
    message = error.message
    if len(message) > _MAX_MESSAGE_LENGTH:
        message = f"{message[: _MAX_MESSAGE_LENGTH // 2]} … {message[-_MAX_MESSAGE_LENGTH // 2 :]}"
    field = ".".join(map(str, error.absolute_path)) or root
    return f"{field}: {message} (rule: {error.validator or 'false'})"
