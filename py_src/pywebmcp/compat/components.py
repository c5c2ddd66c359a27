"""The objects that `add_tool`, `add_resource` and `add_prompt` take: a function and its options."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

from ..core.call import Json
from .errors import ExplainsMissingAttributes
from .options import FASTMCP


class Component(ExplainsMissingAttributes):
    def __init__(self, *, fn: Callable[..., Any], **options: Any) -> None:
        self.fn = fn
        vars(self).update({"name": getattr(fn, "__name__", None)} | options)

    @property
    def options(self) -> Json:
        """The attributes as they are now, since a file may set them before it adds the object."""
        return {key: value for key, value in vars(self).items() if key != "fn" and key[0] != "_"}

    @classmethod
    def from_function(cls, fn: Callable[..., Any], name: str | None = None, **options: Any) -> Self:
        return cls(fn=fn, name=name or getattr(fn, "__name__", None), **options)


class Tool(Component):
    pass


class Prompt(Component):
    pass


class Resource(Component):
    def __init__(self, *, uri: Any, fn: Callable[..., Any] | None = None, **options: Any) -> None:
        """Without `fn`, this is the base of a class that has `read()`."""
        options["name"] = options.get("name") or getattr(self, "name", str(uri))
        super().__init__(fn=fn or (lambda: self.read()), uri=str(uri), **options)

    @property
    def options(self) -> Json:
        """A subclass may have attributes of its own, and give the library's their values in its body."""
        if type(self).__module__ == __name__:
            return super().options
        names = (*FASTMCP["resource"], "auth", "app")
        return {name: getattr(self, name) for name in names if hasattr(self, name)}


class FunctionResource(Resource):
    @classmethod
    def from_function(  # type: ignore[override]
        cls, fn: Callable[..., Any], uri: Any, name: str | None = None, **options: Any
    ) -> Self:
        return super().from_function(fn, name, uri=uri, **options)


class TextResource(Resource):
    def __init__(self, *, text: str, **options: Any) -> None:
        super().__init__(fn=lambda: text, **options)


class BinaryResource(Resource):
    def __init__(self, *, data: bytes, **options: Any) -> None:
        super().__init__(fn=lambda: data, **options)


class FileResource(Resource):
    def __init__(
        self, *, path: str | Path, is_binary: bool = False, encoding: str | None = None, **options: Any
    ) -> None:
        mime_type = (options.get("mime_type") or "text/plain").lower()
        if not encoding and (charset := re.search(r'charset="?([\w-]+)', mime_type)):
            encoding = charset[1]
        is_text = not is_binary and (encoding or re.search(r"^text/|[/+](json|xml)\b", mime_type))
        file = Path(path)
        super().__init__(
            fn=lambda: file.read_text(encoding or "utf-8-sig") if is_text else file.read_bytes(), **options
        )


class FastMCPFileResource(FileResource):
    def __init__(self, *, mime_type: str = "text/plain", **options: Any) -> None:
        defaults: Json = {"is_binary": not mime_type.startswith("text/"), "encoding": "utf-8"}
        super().__init__(mime_type=mime_type, **defaults | options)


def standalone_decorator(name_or_fn: Any = None, **options: Any) -> Any:
    """FastMCP's `@tool` and `@prompt` without a server. They leave their options for `add_tool` to read."""

    def decorate(function: Any) -> Any:
        name = {"name": name_or_fn} if isinstance(name_or_fn, str) else {}
        getattr(function, "__func__", function).__fastmcp__ = name | options
        return function

    return decorate(name_or_fn) if callable(name_or_fn) else decorate


def standalone_resource(uri: str, **options: Any) -> Any:
    return standalone_decorator(uri=uri, **options)
