"""The server of the `fastmcp` package."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, get_args, get_origin

from ..authoring import results, type_hints
from ..authoring.content import dump_model, is_sdk_class, without_none
from ..authoring.function import Function
from ..core.call import Json
from ..core.catalogue import Declaration, Kind, catalogue
from ..core.errors import AuthorError
from . import content
from .content import PromptResult, ResourceContent, ResourceResult, ToolResult
from .server import EXPECTED_ERRORS, Convert, Server

Rename = Callable[[Declaration], Declaration]

_PREFIXES = {
    "tool": "Error calling tool",
    "resource": "Error reading resource",
    "prompt": "Error rendering prompt",
}
_WRAP_KEYWORD = "x-fastmcp-wrap-result"


class FastMCP(Server):
    def __init__(self, name: str | None = None, instructions: str | None = None, **options: Any) -> None:
        self._masks_errors = bool(options.get("mask_error_details"))
        self._parents: list[tuple[FastMCP, Rename]] = []
        super().__init__(name or "FastMCP", instructions, options)

    @property
    def local_provider(self) -> "FastMCP":
        """The server itself, because FastMCP has `remove_tool` and `remove_prompt` there."""
        return self

    def tool(self, name_or_fn: Any = None, **options: Any) -> Any:
        return self._flexible_decorator("tool", name_or_fn, options)

    def prompt(self, name_or_fn: Any = None, **options: Any) -> Any:
        return self._flexible_decorator("prompt", name_or_fn, options)

    def add_tool(self, tool: Any) -> Any:
        return self._add("tool", tool, {})

    async def read_resource(self, uri: Any) -> ResourceResult:
        return await self._read(str(uri))

    def mount(
        self,
        server: "FastMCP",
        namespace: str | None = None,
        tool_names: Mapping[str, str] | None = None,
        *,
        prefix: str | None = None,
    ) -> None:
        """Move what `server` declares, now and later, into this server. `prefix` is the older name."""
        rename = partial(_renamed, namespace or prefix, tool_names or {})
        if not server._parents:
            for declaration in server._declarations.values():
                server._withdraw(declaration)
            if server.instructions in catalogue.instructions:
                catalogue.remove_instructions(server.instructions)
        server._parents.append((self, rename))
        for declaration in server._declarations.values():
            self._declare_mounted(rename(declaration))
        # Until it was mounted, the other server's names replaced equal ones of this server.
        for key, declaration in self._declarations.items():
            if not self._parents and key not in catalogue.declarations:
                self._publish(declaration)

    def _declare_mounted(self, declaration: Declaration) -> None:
        if (declaration.kind, declaration.key) not in self._declarations:
            self._declare(declaration)

    def _publish(self, declaration: Declaration) -> None:
        if not self._parents:
            super()._publish(declaration)
        for parent, rename in self._parents:
            parent._declare_mounted(rename(declaration))

    def _withdraw(self, declaration: Declaration) -> None:
        super()._withdraw(declaration)
        for parent, rename in self._parents:
            parent._remove(declaration.kind, rename(declaration).key)

    async def _enter_lifespan(self) -> None:
        for parent, _ in self._parents:
            await parent._enter_lifespan()
        await super()._enter_lifespan()

    def _flexible_decorator(self, kind: Kind, name_or_fn: Any, options: Json) -> Any:
        if callable(name_or_fn):
            return self._add(kind, name_or_fn, options)
        return self._decorator(kind, without_none(name=name_or_fn) | options)

    def _describe(self, kind: Kind, function: Function, target: Any, options: Json) -> Json:
        own = {"tags": sorted(options.get("tags", ()))}
        version = {"version": str(options["version"])} if "version" in options else {}
        described = {
            "description": options.get("description") or function.description or None,
            "_meta": options.get("meta", {}) | {"fastmcp": own | version},
        }
        if kind == "tool":
            annotations = dump_model(options.get("annotations", {}))
            described["title"] = options.get("title") or annotations.get("title") or _title(function.name)
        return described

    def _tool_output(self, function: Function, options: Json) -> tuple[Json | None, Convert]:
        derived = None if "output_schema" in options else _derived_output(function)
        schema: Json | None = derived.schema if derived else options.get("output_schema")
        if derived and schema and derived.is_wrapped:
            schema = schema | {_WRAP_KEYWORD: True}
        wraps = bool(schema and schema.get(_WRAP_KEYWORD))

        def convert(value: Any) -> Json:
            if isinstance(value, ToolResult):
                return value.to_json()
            if is_sdk_class(type(value), "CallToolResult"):
                return content.call_tool_result(value)
            if isinstance(value, bytes) or (schema is None and content.has_content(value)):
                return {"content": content.fastmcp_blocks(value)}
            if derived and schema:
                structured = derived.result(value)["structuredContent"]
                data = structured["result"] if wraps else structured
            else:
                data = json.loads(content.json_text(value))
            result: Json = {"content": content.fastmcp_blocks(value if content.has_content(value) else data)}
            if wraps:
                return result | {
                    "structuredContent": {"result": data},
                    "_meta": {"fastmcp": {"wrap_result": True}},
                }
            return result | ({"structuredContent": data} if isinstance(data, dict) else {})

        return schema, convert

    def _resource_result(self, value: Any, options: Json) -> ResourceResult:
        if isinstance(value, ResourceResult):
            return value
        if isinstance(next(content.items(value), None), ResourceContent):
            return ResourceResult(value)
        body = value if isinstance(value, str | bytes) else json.dumps(results.jsonable(value))
        return ResourceResult(
            ResourceContent(body, options.get("mime_type", "text/plain"), options.get("meta"))
        )

    def _prompt_result(self, value: Any, options: Json) -> Json:
        result = value if isinstance(value, PromptResult) else PromptResult(value, meta=options.get("meta"))
        messages = results.messages(result.messages)
        return without_none(messages=messages, description=result.description, _meta=result.meta)

    def _error_text(self, kind: Kind, key: str, error: BaseException) -> str:
        if isinstance(error, EXPECTED_ERRORS):
            return str(error)
        return f"{_PREFIXES[kind]} {key!r}" + ("" if self._masks_errors else f": {error}")


def _derived_output(function: Function) -> results.ToolOutput | None:
    hint = function.return_hint
    is_loose_list = (get_origin(hint) or hint) in (list, tuple) and set(get_args(hint)) <= {Any, ...}
    is_not_data = any(issubclass(cls, bytes | ToolResult) for cls in type_hints.classes(hint))
    if hint in (None, type(None)) or is_loose_list or is_not_data:
        return None
    try:
        return results.ToolOutput(function.label, hint, None)
    except AuthorError:
        return None


def _renamed(namespace: str | None, tool_names: Mapping[str, str], declaration: Declaration) -> Declaration:
    key = declaration.key
    if declaration.kind == "resource":
        changed = {"uri": key.replace("://", f"://{namespace}/", 1) if namespace else key}
    else:
        name = tool_names.get(key, key) if declaration.kind == "tool" else key
        changed = {"name": f"{namespace}_{name}" if namespace else name}
        if declaration.descriptor.get("title") == _title(key):
            changed["title"] = _title(changed["name"])
    return replace(declaration, descriptor=declaration.descriptor | changed)


def _title(name: str) -> str:
    return name.replace("_", " ").replace("-", " ").title()
