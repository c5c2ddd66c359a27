"""The libraries' classes for what a function returns, and FastMCP's conversion of values to content."""

import mimetypes
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from pydantic_core import to_json

from ..authoring import content, results
from ..authoring.content import dump_model, is_content_class, without_none
from ..core.call import Json

_TEXT_FORMATS = {"txt": "plain", "text": "plain", "md": "markdown", "htm": "html"}


def as_model(block: Json) -> Any:
    """Return a content block as its class in `mcp.types`."""
    names = {"text": "TextContent", "image": "ImageContent", "audio": "AudioContent"}
    return getattr(import_module("mcp_types"), names.get(block["type"], "EmbeddedResource"))(**block)


class _Media(content.Media):
    def __init__(
        self,
        path: str | Path | None = None,
        data: bytes | None = None,
        format: str | None = None,
        annotations: Any = None,
    ) -> None:
        super().__init__(path, data, format)
        self.path = Path(path) if path else None
        self._block |= without_none(annotations=dump_model(annotations))


class Image(_Media, content.Image):
    def to_image_content(self) -> Any:
        return as_model(self._block)

    def to_data_uri(self) -> str:
        return f"data:{self.mime_type};base64,{self._block['data']}"


class Audio(_Media, content.Audio):
    def to_audio_content(self) -> Any:
        return as_model(self._block)


class File(content.Content):
    def __init__(
        self,
        path: str | Path | None = None,
        data: bytes | None = None,
        format: str | None = None,
        name: str | None = None,
        annotations: Any = None,
    ) -> None:
        mime_type = _file_type(format, path)
        if path is not None and data is None:
            uri, data = Path(path).resolve().as_uri(), Path(path).read_bytes()
        elif path is None and data is not None:
            name = name or "resource"
            suffix = "" if Path(name).suffix else f".{(format or mime_type.partition('/')[2]).lower()}"
            uri = f"file:///{quote(name + suffix)}"
        else:
            raise TypeError("File takes a file or bytes: write File(path=...) or File(data=...).")
        body = _file_text(data) if mime_type.startswith("text/") else data
        resource = content.resource_contents(uri, body, mime_type)
        super().__init__(
            without_none(type="resource", resource=resource, annotations=dump_model(annotations))
        )

    def to_resource_content(self) -> Any:
        return as_model(self._block)


def _file_type(format: str | None, path: str | Path | None) -> str:
    if not format:
        return mimetypes.guess_type(path or "")[0] or "application/octet-stream"
    subtype = _TEXT_FORMATS.get(format.lower(), format.lower())
    return f"{'text' if subtype in ('csv', *_TEXT_FORMATS.values()) else 'application'}/{subtype}"


def _file_text(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise results.InvalidResult(
            "a text File that is not UTF-8. Encode it as UTF-8, or give it a binary format."
        ) from None


def _text_or_base64(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return b64encode(data).decode()


def json_text(value: Any, indent: int | None = None) -> str:
    """An unknown object becomes its text, as in the libraries. That would lose content, which is refused."""
    nested: list[content.Content] = []

    def fallback(unknown: Any) -> str:
        if isinstance(unknown, content.Content):
            nested.append(unknown)
        return str(unknown)

    text = to_json(value, fallback=fallback, indent=indent).decode()
    if nested:
        raise results.InvalidResult(
            f"a value of type {type(nested[0]).__name__} where only JSON can go. "
            "Return it from a tool alone, or as an item of a list."
        )
    return text


def block(value: Any, indent: int | None = None) -> Json:
    if is_content_class(type(value)):
        return content.block_of(value)
    return {"type": "text", "text": value if isinstance(value, str) else json_text(value, indent)}


def items(value: Any) -> Iterator[Any]:
    """Yield the members of a list or a tuple, or else the value."""
    yield from value if isinstance(value, list | tuple) else [value]


def has_content(value: Any) -> bool:
    return any(is_content_class(type(item)) for item in items(value))


def fastmcp_blocks(value: Any) -> list[Json]:
    """A list is one block of JSON, unless it holds content."""
    if value is None or (isinstance(value, list | tuple) and not value):
        return []
    parts = items(value) if has_content(value) else [value]
    return [block(_text_or_base64(part) if isinstance(part, bytes) else part) for part in parts]


@dataclass
class ToolResult:
    content: Any = None
    structured_content: Any = None
    meta: Json | None = None
    is_error: bool = False

    def __post_init__(self) -> None:
        if self.content is None and self.structured_content is None:
            raise ValueError("ToolResult needs content or structured_content.")

    def to_json(self) -> Json:
        return without_none(
            content=fastmcp_blocks(self.structured_content if self.content is None else self.content),
            structuredContent=results.jsonable(self.structured_content),
            _meta=self.meta,
            isError=self.is_error or None,
        )


class Message(content.Message):
    """FastMCP's message, whose content is always one block."""

    def __init__(self, content: Any, role: Literal["user", "assistant"] = "user") -> None:
        super().__init__(content if is_content_class(type(content)) else block(content)["text"], role)


@dataclass
class PromptResult:
    messages: Any
    description: str | None = None
    meta: Json | None = None


class ResourceContent:
    def __init__(self, content: Any, mime_type: str | None = None, meta: Json | None = None) -> None:
        is_data = not isinstance(content, str | bytes)
        self.content: str | bytes = json_text(content) if is_data else content
        self.mime_type = mime_type or ("application/json" if is_data else None)
        self.meta = meta

    def to_json(self, uri: str) -> Json:
        return content.resource_contents(uri, self.content, self.mime_type) | without_none(_meta=self.meta)


class ResourceResult:
    def __init__(self, contents: Any, meta: Json | None = None) -> None:
        self.contents = [
            item if isinstance(item, ResourceContent) else ResourceContent(item) for item in items(contents)
        ]
        self.meta = meta
