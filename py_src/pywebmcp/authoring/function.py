"""Wraps an author's function: derives its description and schema, and calls it with validated arguments."""

import inspect
import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from inspect import Parameter
from typing import Any

from pydantic import PydanticUserError, TypeAdapter
from pydantic.fields import FieldInfo
from pydantic_core import ValidationError, from_json

from ..core.call import Caller, Json
from ..core.errors import AuthorError, InvalidArguments
from . import docstrings, pydantic_errors, schemas, type_hints
from .context import Context


class Function:
    def __init__(
        self, kind: str, name: str | None, target: Callable[..., Any], scope: Mapping[str, Any]
    ) -> None:
        inner = type_hints.underlying(target)
        self.name: str = name or getattr(target, "__name__", None) or getattr(inner, "__name__", "")
        if not name and not self.name.isidentifier():
            raise AuthorError(f"{target!r} has no name to give its {kind}. Pass name=.")
        self.label = f"{kind.capitalize()} '{self.name}'"
        self._target = target

        signature = type_hints.signature(self.label, target, scope)
        self.return_hint = signature.return_annotation
        self._check_signature(inner, list(signature.parameters.values()))
        self._positional = [p.name for p in signature.parameters.values() if p.kind is p.POSITIONAL_ONLY]
        self._contexts = {
            parameter.name: cls
            for parameter in signature.parameters.values()
            for cls in type_hints.classes(parameter.annotation)
            if issubclass(cls, Context)
        }
        parameters = [p for p in signature.parameters.values() if p.name not in self._contexts]
        self._adapter, self.schema = self._adapter_and_schema(parameters)
        self.properties: Json = self.schema["properties"]
        self._non_string_parameters = {
            key for key, schema in self.properties.items() if not schemas.allows_string(schema)
        }

        self.description, texts = docstrings.parse(inspect.getdoc(inner) or "")
        for parameter in parameters:
            fields = _fields(parameter)
            key = next((field.alias for field in fields if field.alias), parameter.name)
            described = any(field.description for field in fields)
            if parameter.name in texts and key in self.properties and not described:
                self.properties[key]["description"] = texts[parameter.name]

    def call(self, arguments: Json, caller: Caller) -> Any:
        """Validate the arguments and call the function, or raise `InvalidArguments`."""
        decoded = dict(arguments)
        # Some clients send every object or list as JSON text, and a prompt's arguments are always text.
        for key in self._non_string_parameters & decoded.keys():
            if isinstance(decoded[key], str):
                with suppress(ValueError, TypeError):
                    decoded[key] = from_json(decoded[key], allow_inf_nan=False)
        try:
            # In JSON mode, even a strict model accepts strings for its dates and enums.
            values: Json = self._adapter.validate_json(json.dumps(decoded))
        except ValidationError as error:
            raise InvalidArguments(
                f"Invalid arguments for {self.label[0].lower()}{self.label[1:]}: "
                + pydantic_errors.explain(error, "arguments")
            ) from None
        values |= {name: cls(caller) for name, cls in self._contexts.items()}
        positional = [values.pop(name) for name in self._positional]
        return self._target(*positional, **values)

    def _check_signature(self, inner: Any, parameters: list[Parameter]) -> None:
        if inspect.isasyncgenfunction(inner):
            raise AuthorError(
                f"{self.label} yields, but a call has one result. "
                "Return it, and use ctx.report_progress() meanwhile."
            )
        if parameters and parameters[0].name in ("self", "cls") and parameters[0].annotation is Any:
            raise AuthorError(
                f"{self.label} is a method with no object. "
                "Apply the decorator to a bound one: tool(shop.search)."
            )
        for parameter in parameters:
            if parameter.kind is Parameter.VAR_POSITIONAL:
                raise AuthorError(
                    f"{self.label}: *{parameter.name} cannot be filled, since arguments come by name. "
                    "Take a list."
                )

    def _adapter_and_schema(self, parameters: list[Parameter]) -> tuple[TypeAdapter[Any], Json]:
        try:
            return _adapt(parameters)
        except PydanticUserError:
            # pydantic names the type, but not the parameter.
            for parameter in parameters:
                try:
                    _adapt([parameter])
                except PydanticUserError as error:
                    raise AuthorError(
                        f"{self.label}: the parameter '{parameter.name}' cannot come from JSON. "
                        f"{pydantic_errors.first_sentence(error)} Use a model, a dataclass or plain data."
                    ) from None
            raise


def _adapt(parameters: list[Parameter]) -> tuple[TypeAdapter[Any], Json]:
    """Validate through a function with these parameters, since a model would restrict their names."""

    def collect(**values: Any) -> Json:
        return values

    by_name = [p if p.kind is p.VAR_KEYWORD else p.replace(kind=p.KEYWORD_ONLY) for p in parameters]
    collector: Any = collect
    collector.__signature__ = inspect.Signature(by_name)
    collector.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    adapter: TypeAdapter[Any] = TypeAdapter(collector)
    return adapter, schemas.generate(adapter, "validation")


def _fields(parameter: Parameter) -> list[FieldInfo]:
    candidates = (parameter.default, *getattr(parameter.annotation, "__metadata__", ()))
    return [each for each in candidates if isinstance(each, FieldInfo)]
