"""Converts a model to an elicitation's flat schema, and the user's answer back to the model."""

import json
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import ValidationError

from ..core.call import Json
from ..core.errors import AuthorError, ClientError
from . import pydantic_errors, schemas

_PRIMITIVE_TYPES = ("string", "number", "integer", "boolean")
_FORMATS = (None, "email", "uri", "date", "date-time")


class Form:
    def __init__(self, model: Any) -> None:
        """`model` is a type that pydantic supports, or a JSON Schema, which is sent as it is."""
        self._adapter: TypeAdapter[Any] | None = None
        if isinstance(model, dict):
            self.schema: Json = model
            return
        self._adapter = TypeAdapter(model)
        model_schema = schemas.generate(self._adapter, "validation")
        if "properties" not in model_schema:
            raise AuthorError(f"elicit() needs a model with fields, and {model!r} has none. Wrap it in one.")
        fields = {name: _field(name, schema) for name, schema in model_schema["properties"].items()}
        self.schema = {"type": "object", "properties": fields, "required": model_schema.get("required", [])}

    def read(self, answer: Json) -> Any:
        if self._adapter is None:
            return answer
        try:
            return self._adapter.validate_json(json.dumps(answer))
        except ValidationError as error:
            raise ClientError(
                f"The user's answer does not fit the form: {pydantic_errors.explain(error, 'answer')}"
            ) from None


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
