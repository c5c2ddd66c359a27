"""Wraps an author's function: derives its description and schema, and calls it with validated arguments."""

import functools
import inspect
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import suppress
from inspect import Parameter
from typing import Any, get_origin

from pydantic import AliasChoices, AliasPath, ConfigDict, PydanticUserError, TypeAdapter
from pydantic.fields import FieldInfo
from pydantic_core import PydanticOmit, SchemaError, ValidationError, from_json

from ..core import integers
from ..core.call import Caller, Json
from ..core.errors import AuthorError, InvalidArguments
from . import docstrings, pydantic_errors, schemas, type_hints, validation
from .context import Context

# pydantic raises these for a type that it cannot read from JSON, or whose constraints are malformed.
_UNSUPPORTED = (PydanticUserError, SchemaError, PydanticOmit, TypeError, ValueError)


class Function:
    def __init__(
        self,
        kind: str,
        name: str | None,
        target: Callable[..., Any],
        scope: Mapping[str, Any],
        *,
        strict: bool = False,
        is_injected: Callable[[Parameter], bool] = lambda parameter: False,
    ) -> None:
        """With `strict`, no argument is converted from one JSON type to another.

        `is_injected` picks the parameters that are not arguments: `call` is given their values.
        """
        if not callable(target):
            raise AuthorError(
                f"{target!r} is not callable, so it cannot be a {kind}. "
                "Apply the decorator to a function or a bound method: tool(shop.search)."
            )
        if not isinstance(name, str | None):
            raise AuthorError(f"A {kind}'s name must be text, not {name!r}.")
        inner = type_hints.underlying(target)
        self.name: str = (
            name or getattr(target, "__name__", "") or getattr(inner, "__name__", type(inner).__name__)
        )
        if not name and not self.name.isidentifier():
            raise AuthorError(f"{target!r} has no name to give its {kind}. Pass name=.")
        self.label = f"{kind.capitalize()} '{self.name}'"
        self._target = target
        self.is_async = inspect.iscoroutinefunction(target)
        self._is_strict = strict
        self._checked: dict[str, Json] = {}
        """The values that `check` made last, by the text of their arguments, so that validators run once."""

        signature = type_hints.signature(self.label, target, scope)
        self.return_hint = signature.return_annotation
        self._check_signature(list(signature.parameters.values()))
        self._positional = [p.name for p in signature.parameters.values() if p.kind is p.POSITIONAL_ONLY]
        self.injected = [p for p in signature.parameters.values() if is_injected(p)]
        parameters = [p for p in signature.parameters.values() if not is_injected(p)]
        self.contexts = {
            parameter.name: cls
            for parameter in parameters
            for cls in type_hints.classes(parameter.annotation)
            if issubclass(cls, Context)
        }
        parameters = [p for p in parameters if p.name not in self.contexts]
        self._unlisted_defaults = {p.name: p.default for p in parameters if _is_unlisted(p, target)}
        parameters = [p for p in parameters if p.name not in self._unlisted_defaults]
        self._adapter, self.schema = self._adapter_and_schema(parameters)
        self.properties: Json = self.schema["properties"]
        self._non_string_parameters = {
            key for key, schema in self.properties.items() if not schemas.allows_string(schema)
        }

        self._none_by_default = {
            _key(p)
            for p in parameters
            if _default(p) is None and not schemas.may_fit(None, self.properties.get(_key(p), {}))
        }

        self.description, texts = docstrings.parse(docstrings.of(inner))
        for parameter in parameters:
            notes = [each for each in type_hints.metadata(parameter.annotation) if isinstance(each, str)]
            text = notes[-1] if notes else texts.get(parameter.name)
            described = any(field.description for field in _fields(parameter))
            if text and _key(parameter) in self.properties and not described:
                self.properties[_key(parameter)]["description"] = text

    def check(self, arguments: Json) -> Json:
        """Raise `InvalidArguments`, or return those that were read as another JSON type: 3 for "3"."""
        decoded = self._decode(arguments)
        values = self._validate(decoded, arguments)
        self._checked = {repr(arguments): values}
        read = {
            key: values[key] if type(values.get(key)) in (bool, int, float) else value
            for key, value in decoded.items()
        }
        return {
            key: value
            for key, value in read.items()
            if type(value) is not type(arguments[key]) and integers.all_exact(value)
        }

    def call(self, arguments: Json, caller: Caller, injected: Json | None = None) -> Any:
        """Validate the arguments and call the function, or raise `InvalidArguments`."""
        values = self._checked.pop(repr(arguments), None) if self._checked else None
        if values is None:
            values = self._validate(self._decode(arguments), arguments)
        values |= self._unlisted_defaults | {name: cls(caller) for name, cls in self.contexts.items()}
        values |= injected or {}
        positional = [values.pop(name) for name in self._positional]
        named = {key: value for key, value in values.items() if not _is_default_factory_marker(value)}
        return _collect(self._target(*positional, **named))

    def _decode(self, arguments: Json) -> Json:
        if self._is_strict:
            return arguments
        decoded = dict(arguments)
        # Some clients send every object or list as JSON text, and a prompt's arguments are always text.
        for key in self._non_string_parameters & decoded.keys():
            if isinstance(decoded[key], str):
                with suppress(ValueError, TypeError):
                    decoded[key] = from_json(decoded[key], allow_inf_nan=False)
        # Clients send null for what they leave out, which `count: int = None` would refuse.
        for key in self._none_by_default & decoded.keys():
            if decoded[key] is None:
                del decoded[key]
        return decoded

    def _validate(self, decoded: Json, arguments: Json) -> Json:
        try:
            values: Json = validation.validate(self._adapter, decoded, sent=arguments, strict=self._is_strict)
        except ValidationError as error:
            raise InvalidArguments(
                f"Invalid arguments for {self.label[0].lower()}{self.label[1:]}: "
                + pydantic_errors.explain(error, "arguments")
            ) from None
        return values

    def _check_signature(self, parameters: list[Parameter]) -> None:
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
        except _UNSUPPORTED:
            # pydantic names the type, but not the parameter.
            for parameter in parameters:
                try:
                    _adapt([parameter])
                except _UNSUPPORTED as error:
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
    # A schema cannot list a path, so it lists the parameter's own name.
    has_path = any(isinstance(field.validation_alias, AliasPath) for p in parameters for field in _fields(p))
    config = ConfigDict(validate_by_name=has_path)
    try:
        adapter: TypeAdapter[Any] = TypeAdapter(collector, config=config)
    except PydanticUserError as error:
        # Any class will do if a validator makes it from JSON and the hint says from which.
        with suppress(*_UNSUPPORTED):
            adapter = TypeAdapter(collector, config=config | {"arbitrary_types_allowed": True})
            return adapter, schemas.generate(adapter, "validation")
        raise error
    return adapter, schemas.generate(adapter, "validation")


def _is_unlisted(parameter: Parameter, target: Callable[..., Any]) -> bool:
    """Whether a parameter is left out of the schema: it has a default, and JSON cannot replace that."""
    if parameter.default is Parameter.empty or isinstance(parameter.default, FieldInfo):
        return False
    if (get_origin(parameter.annotation) or parameter.annotation) is type:
        return True
    is_bound = isinstance(target, functools.partial) and parameter.name in target.keywords
    attached = type_hints.metadata(parameter.annotation)
    if is_bound or any(type(each).__name__ == "SkipJsonSchema" for each in attached):
        try:
            _adapt([parameter])
        except _UNSUPPORTED:
            return True
    return False


def _collect(result: Any) -> Any:
    """A call has one result, so what a generator yields becomes a list."""

    async def collect_later(items: AsyncIterator[Any]) -> list[Any]:
        return [item async for item in items]

    if inspect.isasyncgen(result):
        return collect_later(result)
    return list(result) if inspect.isgenerator(result) else result


def _is_default_factory_marker(value: Any) -> bool:
    """A class's signature shows this private object of `dataclasses` for a field with a `default_factory`."""
    return type(value).__name__ == "_HAS_DEFAULT_FACTORY_CLASS"


def _key(parameter: Parameter) -> str:
    """Return the parameter's name in the schema."""
    for field in reversed(_fields(parameter)):
        alias = field.validation_alias or field.alias
        for choice in alias.choices if isinstance(alias, AliasChoices) else [alias]:
            if isinstance(choice, str):
                return choice
    return parameter.name


def _default(parameter: Parameter) -> Any:
    if parameter.default is Parameter.empty or isinstance(parameter.default, FieldInfo):
        return next((field.default for field in reversed(_fields(parameter))), Parameter.empty)
    return parameter.default


def _fields(parameter: Parameter) -> list[FieldInfo]:
    candidates = (*getattr(parameter.annotation, "__metadata__", ()), parameter.default)
    return [each for each in candidates if isinstance(each, FieldInfo)]
