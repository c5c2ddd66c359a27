"""The official SDK's server: `MCPServer` of version 2, and `FastMCP` of version 1."""

import logging
from collections.abc import Callable
from typing import Any, ClassVar, get_args, get_origin

from pydantic import create_model

from ..authoring import results, type_hints
from ..authoring.content import call_tool_result, is_result_class
from ..authoring.errors import ResourceError, ToolError
from ..authoring.function import Function
from ..core.call import Json
from ..core.catalogue import Kind
from . import content
from .content import ResourceContent, ResourceResult
from .context import Context
from .entries import Entry
from .errors import MCPError
from .options import SDK
from .server import EXPECTED_ERRORS, Convert, Server, Target

_BARE_CONTAINERS = (dict, list, tuple, set, frozenset)
_POSITIONAL_OPTIONS = {
    "tool": ("title", "description", "annotations", "icons", "meta", "structured_output"),
    "prompt": ("title", "description", "icons", "meta"),
}
_ERROR_PREFIXES = {
    "tool": "Error executing tool",
    "resource": "Error reading resource",
    "prompt": "Error rendering prompt",
}

_log = logging.getLogger("pywebmcp")


class _SdkServer(Server):
    _known_options = SDK
    _indent: ClassVar[int | None] = None

    def tool(self, name: str | None = None, *arguments: Any, **options: Any) -> Callable[[Target], Target]:
        return self._named_decorator("tool", name, arguments, options)

    def prompt(self, name: str | None = None, *arguments: Any, **options: Any) -> Callable[[Target], Target]:
        return self._named_decorator("prompt", name, arguments, options)

    def add_tool(self, fn: Callable[..., Any], *arguments: Any, **options: Any) -> None:
        self.tool(*arguments, **options)(fn)

    def remove_tool(self, name: str) -> None:
        if not self._remove("tool", name):
            raise ToolError(f"Unknown tool: {name}")

    def remove_prompt(self, name: str) -> None:
        if not self._remove("prompt", name):
            raise ValueError(f"Unknown prompt: {name}")

    def get_context(self) -> Context:
        return Context()

    async def read_resource(self, uri: Any) -> list[ResourceContent]:
        return (await self._read(str(uri))).contents

    def _named_decorator(
        self, kind: Kind, name: str | None, arguments: tuple[Any, ...], options: Json
    ) -> Callable[[Target], Target]:
        if callable(name):
            raise TypeError(f"This library's decorator needs parentheses: write @mcp.{kind}().")
        options |= dict(zip(_POSITIONAL_OPTIONS[kind][: len(arguments)], arguments, strict=True))
        return self._decorator(kind, options | {"name": name})

    def _should_store(self, entry: Entry) -> bool:
        """The first of a name is kept, except that a template replaces an equal one."""
        if (entry.key, None) not in self._entries or entry.component_type == "template":
            return True
        kind, key = entry.key
        if getattr(self.settings, f"warn_on_duplicate_{kind}s", True):
            _log.warning(
                "%s: the %s '%s' is already declared, and is kept.", entry.declaration.place, kind, key
            )
        return False

    def _describe(self, kind: Kind, function: Function, target: Any, options: Json) -> Json:
        described = {"description": options.get("description") or type_hints.underlying(target).__doc__}
        if kind == "tool" and function.schema.get("additionalProperties") is False:
            schema = {key: value for key, value in function.schema.items() if key != "additionalProperties"}
            return described | {"inputSchema": schema}
        return described

    def _tool_arguments(self, function: Function, arguments: Json) -> Json:
        """The SDK ignores arguments that the function does not have."""
        if function.schema.get("additionalProperties"):
            return arguments
        return {key: value for key, value in arguments.items() if key in function.properties}

    def _tool_output(self, function: Function, options: Json) -> tuple[Json | None, Convert]:
        hint, structured = results.data_hint(function.return_hint), options.get("structured_output")
        if structured is None and hint in _BARE_CONTAINERS:
            structured = False
        # Only a dictionary with text keys is sent as an object of its own.
        wraps = get_origin(hint) is dict and get_args(hint)[0] is not str
        model = create_model(f"{function.name}Output", result=(hint, ...)) if wraps else hint
        output = results.ToolOutput(function.label, model, structured)

        def convert(value: Any) -> Json:
            if is_result_class(type(value)):
                return call_tool_result(value)
            if output.schema is None:
                return {"content": self._blocks(value)}
            data = output.result({"result": value} if wraps else value)["structuredContent"]
            return {"content": self._blocks(value) or self._empty_blocks(value), "structuredContent": data}

        return output.schema, convert

    def _blocks(self, value: Any) -> list[Json]:
        if isinstance(value, list | tuple):
            return [block for item in value for block in self._blocks(item)]
        return [] if value is None else [content.block(value, self._indent)]

    def _empty_blocks(self, value: Any) -> list[Json]:
        return []

    def _resource_result(self, value: Any, options: Json) -> ResourceResult:
        body = value if isinstance(value, str | bytes) else content.json_text(value, self._indent)
        return ResourceResult(
            ResourceContent(body, options.get("mime_type", "text/plain"), options.get("meta"))
        )

    def _prompt_result(self, value: Any, options: Json) -> Json:
        return {"messages": results.messages(value)}


class MCPServer(_SdkServer):
    def __init__(
        self,
        name: str | None = None,
        title: str | None = None,
        description: str | None = None,
        instructions: str | None = None,
        **options: Any,
    ) -> None:
        super().__init__(
            name or "mcp-server", instructions, options | {"title": title, "description": description}
        )

    def _empty_blocks(self, value: Any) -> list[Json]:
        return [content.block([])] if value in ([], ()) else []

    def _is_protocol_error(self, kind: Kind, error: MCPError) -> bool:
        return True

    def _error_text(self, kind: Kind, key: str, error: BaseException) -> str:
        if kind == "resource" and isinstance(error, ResourceError):
            return str(error)
        is_shown = kind == "tool" and isinstance(error, EXPECTED_ERRORS)
        return f"{_ERROR_PREFIXES[kind]} {key}" + (f": {error}" if is_shown else "")


class FastMCP(_SdkServer):
    _indent = 2

    def __init__(self, name: str | None = None, instructions: str | None = None, **options: Any) -> None:
        super().__init__(name or "FastMCP", instructions, options)

    def _is_protocol_error(self, kind: Kind, error: MCPError) -> bool:
        return False

    def _error_text(self, kind: Kind, key: str, error: BaseException) -> str:
        return f"{_ERROR_PREFIXES[kind]} {key}: {error}"
