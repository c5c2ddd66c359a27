"""Turns what a function returned into MCP's result for a tool, a resource or a prompt."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from pydantic import PydanticUserError, TypeAdapter
from pydantic_core import PydanticSerializationError, ValidationError, to_jsonable_python

from ..core.call import Json
from ..core.errors import AuthorError
from ..core.schemas import wrapped
from . import content, pydantic_errors, schemas, type_hints
from .content import Media, Message

_BYTES = (bytes, bytearray, memoryview)


class InvalidResult(Exception):
    """A function returned something that cannot be sent. The message completes "<the function> returned"."""


class ToolOutput:
    """A tool's return annotation: its `outputSchema`, if any, and the conversion of results to it."""

    def __init__(self, label: str, hint: Any, structured: bool | None) -> None:
        self.schema: Json | None = None
        unstructured = hint is Any or any(
            content.is_content_class(cls) or content.is_sdk_class(cls, "CallToolResult")
            for cls in type_hints.classes(hint)
        )
        if structured is not False and not unstructured:
            try:
                self._adapter: TypeAdapter[Any] = TypeAdapter(hint)
                schema = schemas.generate(self._adapter, "serialization")
            except PydanticUserError as error:
                raise AuthorError(
                    f"{label}: its return type has no JSON Schema. {pydantic_errors.first_sentence(error)} "
                    "Return a model, a dataclass or plain data, or pass structured_output=False."
                ) from None
            self._wrapped = schema.get("type") != "object"
            self.schema = wrapped(schema, root_keyword="$defs") if self._wrapped else schema
        elif structured:
            raise AuthorError(
                f"{label}: structured_output=True needs a return annotation that describes data."
            )

    def result(self, value: Any) -> Json:
        if self.schema is None:
            if content.is_sdk_class(type(value), "CallToolResult"):
                return {
                    key: member for key, member in content.dump_model(value).items() if key != "resultType"
                }
            return {"content": _blocks(value)}
        if _mixes_content(value):
            # A loose type such as `list` may hold content blocks, which are not structured content.
            rest = [item for item in value if not content.is_content_class(type(item))]
            return self.result(rest) | {"content": _blocks(value)}
        data = self._dump(self._validate(value))
        return {
            "content": [] if data is None else [_text_block(data)],
            "structuredContent": {"result": data} if self._wrapped else data,
        }

    def _validate(self, value: Any) -> Any:
        # Walking a large result is slow, so convert JavaScript values only after validation fails.
        with suppress(ValidationError):
            return self._adapter.validate_python(value, by_alias=True, by_name=True)
        try:
            return self._adapter.validate_python(_from_javascript(value), by_alias=True, by_name=True)
        except ValidationError as error:
            raise InvalidResult(
                f"a value that does not fit its return type: {pydantic_errors.explain(error, 'result')}"
            ) from None

    def _dump(self, value: Any) -> Any:
        with _serialization_errors("its return type"):
            return self._adapter.dump_python(
                value, mode="json", by_alias=True, warnings="error", fallback=_from_javascript_or_raise
            )


def resource_mime_type(hint: Any) -> str | None:
    """Return the media type that every result of a function with this return annotation has."""
    kinds: dict[type, str] = {str: "text/plain", bytes: "application/octet-stream"}
    outer = next(type_hints.classes(hint), object)
    is_data = issubclass(outer, dict | list) or hasattr(outer, "model_fields")
    return "application/json" if is_data else kinds.get(outer)


def resource_result(value: Any, uri: str, mime_type: str | None) -> Json:
    if isinstance(value, Media):
        value, mime_type = value.data, mime_type or value.mime_type
    elif not isinstance(value, (str, *_BYTES)):
        value, mime_type = _json_text(jsonable(value)), mime_type or "application/json"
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
        blocks = [item.content] if is_block else _blocks(item.content)
        result += [{"role": item.role, "content": block} for block in blocks]
    return result


def jsonable(value: Any) -> Any:
    with _serialization_errors("JSON"):
        return to_jsonable_python(value, by_alias=True, fallback=_from_javascript_or_raise)


def loggable(value: Any) -> Any:
    """Return JSON for any value: logging must never fail a call."""
    return to_jsonable_python(value, by_alias=True, inf_nan_mode="null", bytes_mode="base64", fallback=str)


def _blocks(value: Any) -> list[Json]:
    if value is None:
        return []
    if content.is_content_class(type(value)):
        return [content.block_of(value)]
    if _mixes_content(value):
        return [block for item in value for block in _blocks(item)]
    return [_text_block(jsonable(value))]


def _mixes_content(value: Any) -> bool:
    return isinstance(value, list | tuple) and any(map(content.is_content_class, set(map(type, value))))


def _text_block(data: Any) -> Json:
    return {"type": "text", "text": data if isinstance(data, str) else _json_text(data)}


def _json_text(data: Any) -> str:
    try:
        return json.dumps(data, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    except ValueError as error:
        found = next(_non_finite_numbers(data, "result"), None)
        raise InvalidResult(
            f"{found}, which JSON cannot hold. Return None in its place, and allow that in the return type."
            if found
            else f"a value that cannot be written as JSON: {error}"
        ) from None


def _non_finite_numbers(data: Any, path: str) -> Iterator[str]:
    if isinstance(data, float) and not math.isfinite(data):
        yield f"{json.dumps(data)} at {path}"
    elif isinstance(data, dict | list):
        for key, member in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _non_finite_numbers(member, f"{path}.{key}")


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


def _from_javascript_or_raise(value: Any) -> Any:
    converted = _from_javascript(value)
    if type(converted) is type(value):
        raise InvalidResult(
            f"a value of type {type(value).__name__}, which cannot be written as JSON. Return plain data."
        )
    return converted
