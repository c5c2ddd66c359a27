"""The objects that `add_tool`, `add_resource` and `add_prompt` take: a function and its options."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

from .errors import NamesMissingMembers


class Component(NamesMissingMembers):
    def __init__(self, *, fn: Callable[..., Any], **options: Any) -> None:
        self.fn = fn
        self.options = options
        vars(self).update({"name": getattr(fn, "__name__", None)} | options)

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
        options["name"] = options.get("name") or str(uri)
        super().__init__(fn=fn or (lambda: self.read()), uri=str(uri), **options)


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
        mime_type = options.get("mime_type") or "text/plain"
        is_text = not is_binary and (
            encoding or mime_type.startswith("text/") or mime_type.endswith(("json", "xml"))
        )
        file = Path(path)
        super().__init__(
            fn=lambda: file.read_text(encoding or "utf-8") if is_text else file.read_bytes(), **options
        )
