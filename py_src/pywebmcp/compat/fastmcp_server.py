"""The server of the `fastmcp` package."""

import json
import logging
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial, partialmethod
from typing import Any, Self, get_args, get_origin

import pydantic_core

from ..authoring import results, type_hints
from ..authoring.content import call_tool_result, dump_model, is_result_class, without_none
from ..authoring.function import Function
from ..core.call import Json
from ..core.catalogue import Declaration, Kind
from . import content
from .content import PromptResult, ResourceContent, ResourceResult, ToolResult
from .entries import Entry, Selector
from .errors import ExplainsMissingAttributes, MCPError
from .options import FASTMCP, ResourceSecurity, refuse_unknown
from .server import EXPECTED_ERRORS, Convert, Server

Rename = Callable[[Declaration], Declaration]

_MISSING_CAPABILITY = -32021
_ERROR_PREFIXES = {
    "tool": "Error calling tool",
    "resource": "Error reading resource",
    "prompt": "Error rendering prompt",
}
_WRAP_KEYWORD = "x-fastmcp-wrap-result"

_log = logging.getLogger("pywebmcp")


class LocalProvider(ExplainsMissingAttributes):
    """Removes a server's own functions, and never those of a mounted server."""

    def __init__(self, server: "FastMCP") -> None:
        self._server = server

    def _remove(self, kind: Kind, name: str, version: str | None = None) -> None:
        if not self._server._remove(kind, name, version):
            raise KeyError(f"{kind.capitalize()} {name!r} not found")

    remove_tool = partialmethod(_remove, "tool")
    remove_prompt = partialmethod(_remove, "prompt")
    remove_resource = remove_template = partialmethod(_remove, "resource")


class FastMCP(Server):
    _known_options = FASTMCP

    def __init__(self, name: str | None = None, instructions: str | None = None, **options: Any) -> None:
        self._masks_errors = bool(options.get("mask_error_details"))
        self._has_strict_tools = bool(options.get("strict_input_validation"))
        self._on_duplicate = options.get("on_duplicate") or "warn"
        self._mounted: list[tuple[FastMCP, Rename]] = []
        self._visibility: list[tuple[Selector | None, bool]] = []
        """The last rule that matches an entry decides. `None` matches all."""
        self.local_provider = LocalProvider(self)
        # Earlier versions have these on the server.
        self.remove_tool = self.local_provider.remove_tool
        self.remove_prompt = self.local_provider.remove_prompt
        super().__init__(name or "FastMCP", instructions, options)

    @property
    def strict_input_validation(self) -> bool:
        """It cannot be set later, because a tool takes it when it is declared."""
        return self._has_strict_tools

    def enable(self, *, only: bool = False, version: Any = None, **criteria: Any) -> Self:
        refuse_unknown("enable", {"version": version}, ())
        rule = Selector(**criteria), True
        self._visibility += [(None, False), rule] if only else [rule]
        self._publish()
        return self

    def disable(self, *, version: Any = None, **criteria: Any) -> Self:
        refuse_unknown("disable", {"version": version}, ())
        self._visibility.append((Selector(**criteria), False))
        self._publish()
        return self

    def add_completion_handler(self, handler: Callable[..., Any]) -> None:
        self.completion(handler)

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
        """Serve what `server` declares, now and later, through this server. `prefix` is the older name."""
        if server is self:
            raise ValueError("A server cannot be mounted in itself.")
        self._mounted.append((server, partial(_renamed, namespace or prefix, tool_names or {})))
        server._mount_in(self)

    def _visible(self) -> Iterator[Entry]:
        entries = list(self._entries.values())
        for server, rename in self._mounted:
            entries += [replace(each, declaration=rename(each.declaration)) for each in server._visible()]
        return filter(self._is_enabled, entries)

    def _is_enabled(self, entry: Entry) -> bool:
        rules = reversed(self._visibility)
        return next((enabled for selector, enabled in rules if not selector or selector.matches(entry)), True)

    def _should_store(self, entry: Entry) -> bool:
        kind, key = entry.key
        if (entry.key, entry.version) in self._entries:
            if self._on_duplicate == "error":
                raise ValueError(f"The {kind} '{key}' is already declared, and on_duplicate is 'error'.")
            if self._on_duplicate == "warn":
                _log.warning("%s: the %s '%s' replaces an earlier one.", entry.declaration.place, kind, key)
            return self._on_duplicate != "ignore"
        if any(
            other == entry.key and (version is None or entry.version is None)
            for other, version in self._entries
        ):
            raise ValueError(f"The {kind} '{key}' is declared with and without version=. Give each one.")
        return True

    def _security(self, options: Json) -> ResourceSecurity | None:
        security: ResourceSecurity | None = options.get("security", self._resource_security)
        return security

    def _is_protocol_error(self, kind: Kind, error: MCPError) -> bool:
        return kind != "tool" or error.code == _MISSING_CAPABILITY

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
            if is_result_class(type(value)):
                return call_tool_result(value)
            if isinstance(value, bytes) or (schema is None and content.has_content(value)):
                return {"content": content.fastmcp_blocks(value)}
            if derived and schema:
                structured = derived.result(value)["structuredContent"]
                data = structured["result"] if wraps else structured
            else:
                data = json.loads(content.json_text(value))
                if schema is None and not _is_serializable(value):
                    return {"content": content.fastmcp_blocks(data)}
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
        return f"{_ERROR_PREFIXES[kind]} {key!r}" + ("" if self._masks_errors else f": {error}")


def _is_serializable(value: Any) -> bool:
    try:
        pydantic_core.to_json(value)
    except pydantic_core.PydanticSerializationError:
        return False
    return True


def _derived_output(function: Function) -> results.ToolOutput | None:
    hint = function.return_hint
    is_loose_list = (get_origin(hint) or hint) in (list, tuple) and set(get_args(hint)) <= {Any, ...}
    is_not_data = any(issubclass(cls, bytes | ToolResult) for cls in type_hints.classes(hint))
    if hint in (None, type(None)) or is_loose_list or is_not_data:
        return None
    return results.ToolOutput(function.label, hint, None)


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
