"""Turns what a function returned into MCP's result for a tool, a resource or a prompt."""

import json
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from decimal import Decimal
from functools import partial
from typing import Annotated, Any, get_args, get_origin

from pydantic import PydanticSchemaGenerationError, PydanticUserError, TypeAdapter
from pydantic_core import PydanticSerializationError, SchemaError, ValidationError, to_jsonable_python

from ..core import integers, stack_limit
from ..core.call import Json
from ..core.errors import AuthorError
from ..schema.schemas import wrapped
from . import content, data_libraries, plain_classes, pydantic_errors, schemas, type_hints
from .content import Media, Message

_BYTES = (bytes, bytearray, memoryview)
_NO_SCHEMA = (PydanticUserError, SchemaError, NameError, TypeError, ValueError)


class InvalidResult(Exception):
    """A function returned something that cannot be sent. The message completes "<the function> returned"."""


class ToolOutput:
    """A tool's return annotation: its `outputSchema`, if any, and the conversion of results to it."""

    def __init__(self, label: str, hint: Any, structured: bool | None) -> None:
        self.schema: Json | None = None
        self._plain_class: type | None = None
        self._named_classes: tuple[type, ...] = ()
        hint = data_hint(hint)
        classes = list(type_hints.classes(hint))
        if hint is Any or any(map(_has_own_conversion, classes)):
            if structured:
                raise AuthorError(
                    f"{label}: structured_output=True needs a return annotation that describes data."
                )
            return
        if structured is not False:
            try:
                self._describe(hint)
            except _NO_SCHEMA as error:
                if structured:
                    raise AuthorError(
                        f"{label}: its return type has no JSON Schema. "
                        f"{pydantic_errors.first_sentence(error)} "
                        "Return a model, a dataclass or plain data, or leave out structured_output=True."
                    ) from None
        if self.schema is None:
            self._named_classes = tuple(cls for cls in classes if cls is not object)

    def _describe(self, hint: Any) -> None:
        try:
            self._adapter: TypeAdapter[Any] = TypeAdapter(hint)
        except PydanticSchemaGenerationError:
            cls = get_args(hint)[0] if get_origin(hint) is Annotated else hint
            if not isinstance(cls, type) or not plain_classes.fields(cls):
                raise
            self._adapter, self._plain_class = TypeAdapter(plain_classes.model_of(cls)), cls
        schema = schemas.generate(self._adapter, "serialization")
        self.is_wrapped = schema.get("type") != "object"
        self.schema = wrapped(schema, root_keyword="$defs") if self.is_wrapped else schema

    def result(self, value: Any) -> Json:
        if content.is_result_class(type(value)):
            return content.call_tool_result(value)
        if self._plain_class and self._plain_class in type(value).__mro__:
            value = plain_classes.attributes(value)
        converted = _convert_library_values(value)
        if self.schema is None:
            return {"content": _blocks(converted, self._named_classes)}
        if _mixes_content(converted):
            # A loose type such as `list` may hold content blocks, which are not structured content.
            rest = [item for item in converted if not content.is_content_class(type(item))]
            return self.result(rest) | {"content": _blocks(converted)}
        data = self._dump(self._validate(converted, value))
        return {
            "content": [] if data is None else [_text_block(data)],
            "structuredContent": {"result": data} if self.is_wrapped else data,
        }

    @stack_limit.lifted()
    def _validate(self, value: Any, original: Any) -> Any:
        # Walking a large result is slow, so try other forms of it only after validation fails.
        validate = partial(self._adapter.validate_python, by_alias=True, by_name=True)
        with suppress(ValidationError):
            return validate(value)
        for form in data_libraries.series_alternatives(original):
            with suppress(ValidationError):
                return validate(form)
        try:
            return validate(_from_javascript(value))
        except ValidationError as error:
            problems = pydantic_errors.explain(error, "result")
            if value is not original and any(problem["input"] is None for problem in error.errors()):
                problems += ". NaN and other missing values become None, so allow None in the return type."
            raise InvalidResult(f"a value that does not fit its return type: {problems}") from None

    def _dump(self, value: Any) -> Any:
        dump = partial(self._adapter.dump_python, mode="json", by_alias=True, warnings="error")
        return _serialize(dump, value, "its return type")


def data_hint(hint: Any) -> Any:
    """Return the type of the structured content, which is `T` in `Annotated[CallToolResult, T]`."""
    if get_origin(hint) is Annotated:
        outer, inner, *_ = get_args(hint)
        if content.is_result_class(outer):
            return inner if isinstance(inner, type) or get_origin(inner) else outer
    return hint


def _has_own_conversion(cls: type) -> bool:
    return (
        content.is_content_class(cls) or content.is_result_class(cls) or data_libraries.is_library_class(cls)
    )


def resource_mime_type(hint: Any) -> str | None:
    """Return the media type that every result of a function with this return annotation has."""
    kinds: dict[type, str] = {str: "text/plain", bytes: "application/octet-stream"}
    outer = next(type_hints.classes(hint), object)
    is_data = issubclass(outer, dict | list) or hasattr(outer, "model_fields")
    return "application/json" if is_data else kinds.get(outer)


def resource_result(value: Any, uri: str, mime_type: str | None) -> Json:
    value = _convert_library_values(value)
    if isinstance(value, Media):
        value, mime_type = value.data, mime_type or value.mime_type
    elif not isinstance(value, (str, *_BYTES)):
        value, mime_type = _json_text(_to_json(value)), mime_type or "application/json"
    return {"contents": [content.resource_contents(uri, value, mime_type)]}


def messages(value: Any) -> list[Json]:
    """Return the messages of a prompt or a sampling request. The default role is "user"."""
    if value is None:
        raise InvalidResult("None. Return text, content or a list of messages.")
    result: list[Json] = []
    for item in value if isinstance(value, list | tuple) else [value]:
        if not content.is_content_class(type(item)):
            item = content.dump_model(item)
        if isinstance(item, dict) and item.keys() >= {"role", "content"}:
            item = Message(item["content"], item["role"])
        elif not isinstance(item, Message):
            item = Message(item)
        if item.role not in ("user", "assistant"):
            raise InvalidResult(
                f"a message with the role {item.role!r}. MCP has only 'user' and 'assistant'."
            )
        is_block = isinstance(item.content, dict) and "type" in item.content
        blocks = [item.content] if is_block else _blocks(_convert_library_values(item.content))
        result += [{"role": item.role, "content": block} for block in blocks]
    return result


def jsonable(value: Any) -> Any:
    return _to_json(_convert_library_values(value))


def loggable(value: Any) -> Any:
    """Return JSON for any value: logging must never fail a call. A number that would change becomes text."""
    return _inexact_as_text(to_jsonable_python(value, by_alias=True, bytes_mode="base64", fallback=str))


def _inexact_as_text(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _inexact_as_text(member) for key, member in data.items()}
    if isinstance(data, list):
        return [_inexact_as_text(member) for member in data]
    # Unlike `str`, `Decimal` writes an integer of any length.
    return data if integers.is_exact(data) else str(Decimal(data))


def _blocks(value: Any, named_classes: tuple[type, ...] = ()) -> list[Json]:
    if value is None:
        return []
    if content.is_content_class(type(value)):
        return [content.block_of(value)]
    if _mixes_content(value):
        return [block for item in value for block in _blocks(item, named_classes)]
    return [_text_block(_to_json(value, named_classes))]


def _mixes_content(value: Any) -> bool:
    return isinstance(value, list | tuple) and any(map(content.is_content_class, set(map(type, value))))


def _text_block(data: Any) -> Json:
    return {"type": "text", "text": data if isinstance(data, str) else _json_text(data)}


def _json_text(data: Any) -> str:
    try:
        return json.dumps(data, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    except ValueError as error:
        found = next(_non_finite_numbers(data), None)
        raise InvalidResult(
            f"{found}, which JSON cannot hold. Return None in its place, and allow that in the return type."
            if found
            else f"a value that cannot be written as JSON: {error}"
        ) from None


def _non_finite_numbers(data: Any) -> Iterator[str]:
    for path, leaf in integers.leaves(data, "result"):
        if isinstance(leaf, float) and not math.isfinite(leaf):
            yield f"{json.dumps(leaf)} at {path}"


def _convert_library_values(value: Any) -> Any:
    try:
        return data_libraries.convert(value)
    except RecursionError:
        raise InvalidResult("a value that holds itself, or is too deeply nested.") from None


def _to_json(value: Any, named_classes: tuple[type, ...] = ()) -> Any:
    return _serialize(partial(to_jsonable_python, by_alias=True), value, "JSON", named_classes)


@stack_limit.lifted()
def _serialize(
    dump: Callable[..., Any], value: Any, target: str, named_classes: tuple[type, ...] = ()
) -> Any:
    """`named_classes` are in the return annotation, so their objects are sent by attribute, or as text."""
    unsupported: list[Any] = []
    marker = f"unsupported {id(unsupported)}"

    def fallback(unknown: Any) -> Any:
        converted = data_libraries.convert(_from_javascript(unknown))
        if type(converted) is not type(unknown):
            return converted
        if any(cls in named_classes for cls in type(unknown).__mro__):
            return data_libraries.convert(plain_classes.attributes(unknown)) or str(unknown)
        # pydantic does not say where a value is, so leave a marker to look for.
        unsupported.append(unknown)
        return marker

    with _serialization_errors(target):
        data = dump(value, fallback=fallback)
    if not unsupported:
        return data
    path = next((path for path, leaf in integers.leaves(data, "result") if leaf == marker), "a key")
    is_content = content.is_content_class(type(unsupported[0]))
    raise InvalidResult(
        f"a value of type {type(unsupported[0]).__name__}, which cannot be written as JSON, at {path}. "
        + ("Return it alone, or as an item of a list." if is_content else "Return plain data.")
    )


@contextmanager
def _serialization_errors(target: str) -> Iterator[None]:
    try:
        yield
    except UnicodeEncodeError:
        raise InvalidResult(
            "text that holds half of a surrogate pair. Cut text between characters."
        ) from None
    except UnicodeError:
        raise InvalidResult(
            "bytes that are not text. Wrap them in Image, Audio or EmbeddedResource."
        ) from None
    except (PydanticSerializationError, ValueError) as error:
        raise InvalidResult(f"a value that cannot be written as {target}: {error}") from None


def _from_javascript(value: Any) -> Any:
    """Return `value` with JavaScript's arrays, objects, dates and `null` turned into Python's."""
    if hasattr(value, "to_py") and hasattr(value, "toJSON"):
        value = value.toJSON()
    if hasattr(value, "to_py"):
        value = value.to_py()
    if isinstance(value, dict):
        return {key: _from_javascript(member) for key, member in value.items()}
    if isinstance(value, list):
        return [_from_javascript(member) for member in value]
    return None if type(value).__name__ == "JsNull" else value
