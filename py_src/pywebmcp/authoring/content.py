"""What a function can return besides data: images, audio, resources and a prompt's messages."""

import sys
from binascii import b2a_base64
from os import PathLike, fspath
from os.path import splitext
from typing import Any, ClassVar, Literal

from ..core.call import Json

# Formats whose media subtype is not their usual file extension.
_SUBTYPES = {"jpg": "jpeg", "svg": "svg+xml", "tif": "tiff", "mp3": "mpeg", "m4a": "mp4"}


class Content:
    """One MCP content block."""

    def __init__(self, block: Json) -> None:
        self._block = block

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Content) and self._block == other._block

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._block!r:.200}>"


class Media(Content):
    _type: ClassVar[str]
    _default_format: ClassVar[str]

    def __init__(
        self, path: str | PathLike[str] | None = None, data: bytes | None = None, format: str | None = None
    ) -> None:
        if path is not None and data is None and not isinstance(path, bytes):
            format = format or splitext(fspath(path))[1][1:]
            with open(path, "rb") as file:
                data = file.read()
        elif path is not None or data is None:
            name = type(self).__name__
            raise TypeError(f"{name} takes a file or bytes: write {name}(path=...) or {name}(data=...).")
        subtype = (format or self._default_format).lower().removeprefix(f"{self._type}/")
        self.data = data
        self.mime_type = f"{self._type}/{_SUBTYPES.get(subtype, subtype)}"
        super().__init__({"type": self._type, "data": _base64(data), "mimeType": self.mime_type})


class Image(Media):
    """An image, from a file or from bytes. `format` defaults to the file's extension, or else to PNG."""

    _type = "image"
    _default_format = "png"


class Audio(Media):
    """Audio, from a file or from bytes. `format` defaults to the file's extension, or else to WAV."""

    _type = "audio"
    _default_format = "wav"


class EmbeddedResource(Content):
    """A document, as text or bytes, sent along with its URI."""

    def __init__(self, uri: str, data: str | bytes, mime_type: str | None = None) -> None:
        super().__init__({"type": "resource", "resource": resource_contents(uri, data, mime_type)})


class ResourceLink(Content):
    """A link to a resource that the client may read."""

    def __init__(
        self, uri: str, name: str, *, description: str | None = None, mime_type: str | None = None
    ) -> None:
        super().__init__(
            without_none(
                type="resource_link", uri=uri, name=name, description=description, mimeType=mime_type
            )
        )


class Message:
    """One turn of a prompt, or of a request for sampling."""

    def __init__(self, content: Any, role: Literal["user", "assistant"] = "user") -> None:
        self.content = content
        self.role = role

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and (self.role, self.content) == (other.role, other.content)

    def __repr__(self) -> str:
        return f"Message({self.content!r}, role={self.role!r})"


class UserMessage(Message):
    def __init__(self, content: Any) -> None:
        super().__init__(content, "user")


class AssistantMessage(Message):
    def __init__(self, content: Any) -> None:
        super().__init__(content, "assistant")


def is_sdk_class(cls: type, name: str) -> bool:
    """Return whether `cls` is that model of the official SDK, without importing the SDK."""
    sdk = sys.modules.get("mcp_types")
    return sdk is not None and issubclass(cls, getattr(sdk, name))


def is_content_class(cls: type) -> bool:
    return issubclass(cls, Content) or is_sdk_class(cls, "ContentBlock")


def is_result_class(hint: Any) -> bool:
    return isinstance(hint, type) and is_sdk_class(hint, "CallToolResult")


def call_tool_result(result: Any) -> Json:
    """Return a `CallToolResult` as JSON. The server adds `resultType` for the revisions that have it."""
    return {key: member for key, member in dump_model(result).items() if key != "resultType"}


def block_of(value: Any) -> Json:
    """Return the block of a value whose class passes `is_content_class`."""
    return value._block if isinstance(value, Content) else dict(dump_model(value))


def dump_model(value: Any) -> Any:
    """Return a pydantic model, such as one of the SDK's, as MCP's JSON, and any other value unchanged."""
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", by_alias=True, exclude_none=True)
    return value


def resource_contents(uri: str, data: str | bytes, mime_type: str | None) -> Json:
    if isinstance(data, str):
        return {"uri": uri, "mimeType": mime_type or "text/plain", "text": data}
    return {"uri": uri, "mimeType": mime_type or "application/octet-stream", "blob": _base64(data)}


def without_none(**members: Any) -> Json:
    """Omit the members that are `None`, because clients refuse `null` for an optional member."""
    return {key: value for key, value in members.items() if value is not None}


def camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(map(str.capitalize, rest))


def _base64(data: bytes) -> str:
    return b2a_base64(data, newline=False).decode()
