"""Converts a type to an elicitation's flat schema, and the user's answer back to the type."""

from typing import Annotated, Any, Literal

from pydantic import TypeAdapter, WithJsonSchema
from pydantic_core import ValidationError

from ..core.call import Json
from ..core.errors import AuthorError, ClientError
from . import pydantic_errors, schemas, type_hints, validation

_PRIMITIVE_TYPES = ("string", "number", "integer", "boolean")
_FORMATS = (None, "email", "uri", "date", "date-time")


class Form:
    def __init__(self, model: Any) -> None:
        """`model` is a type that pydantic supports, some choices, `None`, or a JSON Schema to send as it is.

        What has no fields of its own is asked for in one field, "value".
        """
        self._adapter: TypeAdapter[Any] | None = None
        self._is_single_value = False
        if model is None or (isinstance(model, dict) and not _is_titled_choices(model)):
            self.schema: Json = {"type": "object", "properties": {}} if model is None else model
            return
        hint = _choice_type(model) if isinstance(model, list | dict) else model
        type_hints.adapt_typed_dicts(hint)
        self._adapter = TypeAdapter(hint)
        model_schema = schemas.generate(self._adapter, "validation")
        if "properties" not in model_schema:
            if model_schema.get("type") == "object":
                raise AuthorError(
                    f"elicit() needs a model with fields, and {model!r} has none. Wrap it in one."
                )
            self._is_single_value = True
            required = [] if {"type": "null"} in schemas.alternatives(model_schema) else ["value"]
            model_schema = {"properties": {"value": model_schema}, "required": required}
        fields = {name: _field(name, schema) for name, schema in model_schema["properties"].items()}
        self.schema = {"type": "object", "properties": fields, "required": model_schema.get("required", [])}

    def read(self, answer: Json) -> Any:
        if self._adapter is None:
            return answer
        try:
            return validation.validate(
                self._adapter, answer.get("value") if self._is_single_value else answer
            )
        except ValidationError as error:
            raise ClientError(
                f"The user's answer does not fit the form: {pydantic_errors.explain(error, 'answer')}"
            ) from None


def _is_titled_choices(model: Json) -> bool:
    """Tell `{"low": {"title": "Low"}}` from a JSON Schema, whose "type" is text."""
    is_all_objects = bool(model) and all(isinstance(value, dict) for value in model.values())
    return is_all_objects and "properties" not in model


def _choice_type(choices: Any) -> Any:
    """Return the type for a list or a dict of choices. Inside another list, several can be chosen."""
    is_multiple = isinstance(choices, list) and len(choices) == 1 and isinstance(choices[0], list | dict)
    options = choices[0] if is_multiple else choices
    if not options or not all(isinstance(option, str) for option in options):
        raise AuthorError(f"elicit() needs one or more choices of text, not {choices!r}.")
    hint: Any = Literal[tuple(options)]
    if isinstance(options, dict):
        titled = [{"const": key, "title": details.get("title", key)} for key, details in options.items()]
        schema = {"anyOf": titled} if is_multiple else {"type": "string", "oneOf": titled}
        hint = Annotated[hint, WithJsonSchema(schema)]
    return list[hint] if is_multiple else hint


def _field(name: str, schema: Json) -> Json:
    """Return a field's schema for a form. Forms have no `null`, so an optional field is just not required."""
    field = {key: value for key, value in schema.items() if (key, value) != ("default", None)}
    members = [member for member in field.get("anyOf", []) if member.get("type") != "null"]
    if len(members) == 1:
        del field["anyOf"]
        field = members[0] | field
    field = _with_enum(field)
    if field.get("format") not in _FORMATS:
        del field["format"]
    if field.get("type") == "array" and _is_string_enum(field.get("items", {})):
        return field | {"items": _with_enum(field["items"])}
    if field.get("type") not in _PRIMITIVE_TYPES:
        raise AuthorError(
            f"elicit() cannot ask for the field '{name}': a form holds only text, numbers, booleans, "
            "choices of text and lists of such choices."
        )
    return field


def _with_enum(schema: Json) -> Json:
    if "const" not in schema:
        return schema
    return {key: value for key, value in schema.items() if key != "const"} | {"enum": [schema["const"]]}


def _is_string_enum(schema: Json) -> bool:
    values = schemas.choices(schema)
    return bool(values) and all(isinstance(value, str) for value in values)
