"""Converts a callback's return value to a result that MCP clients accept, or raises `AuthorError`."""

from dataclasses import dataclass
from typing import Any

from .call import Json
from .errors import AuthorError
from .integers import all_exact, may_have_large
from .limits import decode, readable

_REQUIRED_STRINGS = {
    "text": ("text",),
    "image": ("data", "mimeType"),
    "audio": ("data", "mimeType"),
    "resource_link": ("uri", "name"),
    "resource": (),
}
"""Each type of content block, and its required string members."""
_OPTIONAL_TYPES = {"annotations": dict, "_meta": dict, "mimeType": str, "title": str, "description": str}

FORM_SENT = (
    "The form was sent, and its outcome is on the next page, which may show an error or ask to sign in. "
    "Check it before you send the form again, and list the tools again there."
)


@dataclass(frozen=True)
class TextOnly:
    """A result that has a text but no JSON value, such as `undefined`."""

    text: str


@dataclass(frozen=True)
class ListenerResponse:
    """What a `toolcall` listener gave in place of a Python tool, whose own check it has not passed."""

    value: Any


@dataclass(frozen=True)
class StandardResult:
    """The result of the standard's `executeTool`: text, or `None` if the page navigates."""

    text: str | None

    @classmethod
    def of(cls, outcome: Any) -> Any:
        return outcome if isinstance(outcome, Exception) else cls(outcome)

    def value(self) -> Any:
        """Return the tool's likely return value: an object or array if the text parses as one."""
        if self.text is None:
            return TextOnly(FORM_SENT)
        try:
            value = decode(self.text, "The result")
        except ValueError:
            return TextOnly(self.text)
        is_exact = not may_have_large(self.text) or all_exact(value)
        return value if is_exact and isinstance(value, dict | list) else TextOnly(self.text)


def standard_text(value: Any) -> str | None:
    """Return what the standard's `executeTool` resolves to."""
    if isinstance(value, TextOnly | StandardResult):
        return value.text
    return (value or "Operation succeeded") if isinstance(value, str) else readable(value)


def text_result(text: str, is_error: bool = False) -> Json:
    return {"content": [{"type": "text", "text": text}], "isError": is_error}


def is_result(value: Any) -> bool:
    """Whether a tool returned an MCP result, perhaps a faulty one, and not data with a `content` list."""
    if not isinstance(value, dict) or not isinstance(content := value.get("content"), list):
        return False
    types = [str(item["type"]) for item in content if isinstance(item, dict) and "type" in item]
    if "structuredContent" in value or "isError" in value or any(kind in _REQUIRED_STRINGS for kind in types):
        return True
    return value.keys() <= {"content", "_meta"} and bool(types or not content)


def _valid_members(value: Json) -> Json:
    """Omit optional members that are null or of the wrong type, or clients would refuse the whole result."""
    return {
        key: item
        for key, item in value.items()
        if item is not None and isinstance(item, _OPTIONAL_TYPES.get(key, object))
    }


def _resource_contents(item: Any, path: str) -> Json:
    if not isinstance(item, dict) or not isinstance(item.get("uri"), str):
        raise AuthorError(f"{path} needs a string as uri")
    if not isinstance(item.get("text"), str) and not isinstance(item.get("blob"), str):
        raise AuthorError(f"{path} needs a string as text or blob")
    return _valid_members(item)


def _content_block(block: Any, path: str) -> Json:
    kind = block.get("type") if isinstance(block, dict) else None
    if not isinstance(kind, str) or kind not in _REQUIRED_STRINGS:
        raise AuthorError(f"{path} needs a type, one of {', '.join(_REQUIRED_STRINGS)}")
    for member in _REQUIRED_STRINGS[kind]:
        if not isinstance(block.get(member), str):
            raise AuthorError(f"{path} needs a string as {member}")
    if kind == "resource":
        block = {**block, "resource": _resource_contents(block.get("resource"), f"{path}.resource")}
    return _valid_members(block)


def tool_result(value: Any, wrap: bool = False) -> Json:
    """Return a tool's result. Structured content becomes `{"result": …}` if `wrap` or if not an object."""
    if isinstance(value, StandardResult):
        value = value.value()
    if isinstance(value, TextOnly):
        return text_result(value.text)
    if is_result(value):
        result = _valid_members(value)
        result["content"] = [
            _content_block(block, f"content[{i}]") for i, block in enumerate(value["content"])
        ]
        if "isError" in result:
            result["isError"] = bool(result["isError"])
        if "structuredContent" not in (value if wrap else result):
            return result
        value = value["structuredContent"]
    else:
        result = text_result(value if isinstance(value, str) else readable(value))
    result["structuredContent"] = value if isinstance(value, dict) and not wrap else {"result": value}
    return result


def resource_result(value: Any, uri: str) -> Json:
    if not isinstance(value, dict) or not isinstance(value.get("contents"), list):
        raise AuthorError("read must give {contents: [...]}")
    items = [{"uri": uri, **item} if isinstance(item, dict) else item for item in value["contents"]]
    return {
        **_valid_members(value),
        "contents": [_resource_contents(item, f"contents[{i}]") for i, item in enumerate(items)],
    }


def prompt_result(value: Any) -> Json:
    if not isinstance(value, dict) or not isinstance(value.get("messages"), list):
        raise AuthorError("get must give {messages: [...]}")
    messages = []
    for index, message in enumerate(value["messages"]):
        if not isinstance(message, dict) or message.get("role") not in ("user", "assistant"):
            raise AuthorError(f'messages[{index}] needs "user" or "assistant" as role')
        messages.append(
            {**message, "content": _content_block(message.get("content"), f"messages[{index}].content")}
        )
    return {**_valid_members(value), "messages": messages}
