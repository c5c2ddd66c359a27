"""What the libraries' server classes share: declaring functions, and running them for a call."""

import inspect
import re
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import asdict, replace
from importlib import import_module
from itertools import count
from types import FrameType, SimpleNamespace
from typing import Any, ClassVar, Self, TypeVar

from ..authoring import completion, decorators, execution, modules, results
from ..authoring.content import is_sdk_class, without_none
from ..authoring.errors import ResourceError, ResourceNotFoundError, ToolError
from ..authoring.function import Function
from ..core.advice import advice_for
from ..core.call import Call, Caller, Json
from ..core.catalogue import Declaration, Handler, Kind
from ..core.errors import (
    AuthorError,
    CallerError,
    ClientError,
    ExecutionError,
    ProtocolError,
    ResourceNotFound,
)
from ..core.templates import Template, check_values
from .components import Component
from .content import ResourceResult
from .context import RequestContext, current_request
from .entries import Entry, Key, Reader
from .errors import (
    ExplainsMissingAttributes,
    MCPError,
    MissingMember,
    PromptError,
    ValidationError,
    unavailable,
)
from .lifespan import Lifespan, LifespanFailed
from .options import DEFAULT_RESOURCE_SECURITY, KnownOptions, ResourceSecurity, refuse_unknown
from .publishing import Publisher

Target = TypeVar("Target", bound=Callable[..., Any])
Convert = Callable[[Any], Json]

EXPECTED_ERRORS = (ToolError, ResourceError, PromptError, ValidationError)
# In FastMCP, `None` turns these off. For every other option it means the default.
_DISABLED_BY_NONE = ("output_schema", "security")
# The libraries answer requests through these, so a subclass can hide or guard functions there.
_REQUEST_METHODS = re.compile(r"_?(list|get|call|read|render)_(tool|resource|prompt)(_template)?s?")

_request_ids = count(1)


class Server(Publisher, ExplainsMissingAttributes, ABC):
    _known_options: ClassVar[KnownOptions]
    _has_strict_tools = False

    def __init__(self, name: str, text: str | None, options: Json) -> None:
        refuse_unknown(type(self).__name__, options, self._known_options["server"])
        super().__init__(name, text)
        for key in ("title", "description", "version", "website_url", "icons"):
            setattr(self, key, options.get(key))
        self.settings = SimpleNamespace(**{"host": "127.0.0.1", "port": 8000, "debug": False} | options)
        self._lifespan = Lifespan(options.get("lifespan"), self)
        self._resource_security: ResourceSecurity | None = options.get(
            "resource_security", DEFAULT_RESOURCE_SECURITY
        )
        self._entries: dict[tuple[Key, str | None], Entry] = {}
        """The server's own, by key and version."""
        self._completer: Callable[..., Any] | None = None
        for tool in options.get("tools") or ():
            self._add("tool", tool, {})
        for resource in options.get("resources") or ():
            self._add("resource", resource, {})

    def __init_subclass__(cls) -> None:
        if not cls.__module__.startswith(f"{__package__}."):
            for name in filter(_REQUEST_METHODS.fullmatch, dir(cls)):
                if not getattr(getattr(cls, name), "__module__", "").startswith(f"{__package__}."):
                    raise AuthorError(unavailable(f"Overriding {cls.__name__}.{name}"))

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("auth", "middleware", "providers") or _REQUEST_METHODS.fullmatch(name):
            refuse_unknown(type(self).__name__, {name: value}, ())
        super().__setattr__(name, value)

    def __class_getitem__(cls, parameters: Any) -> type[Self]:
        return cls

    def run(self, *arguments: Any, **options: Any) -> None:
        """Serve this server in the page, and return."""
        self._start_serving()

    async def run_async(self, *arguments: Any, **options: Any) -> None:
        self._start_serving()

    run_stdio_async = run_sse_async = run_streamable_http_async = run_http_async = run_async

    def resource(self, uri: str, **options: Any) -> Callable[[Target], Target]:
        if callable(uri):
            raise TypeError('@resource needs a URI: write @mcp.resource("app://settings").')
        return self._decorator("resource", options | {"uri": uri})

    def completion(self, handler: Callable[..., Any] | None = None) -> Any:
        if handler is None:
            return self.completion
        self._completer = handler
        return handler

    def add_resource(self, resource: Any) -> Any:
        return self._add("resource", resource, {})

    def add_prompt(self, prompt: Any) -> Any:
        return self._add("prompt", prompt, {})

    @abstractmethod
    def _should_store(self, entry: Entry) -> bool:
        """Whether to store a new entry, which may have the name of an earlier one."""

    @abstractmethod
    def _describe(self, kind: Kind, function: Function, target: Any, options: Json) -> Json:
        """Return the members of the descriptor that the library derives in its own way."""

    @abstractmethod
    def _tool_output(self, function: Function, options: Json) -> tuple[Json | None, Convert]:
        """Return a tool's `outputSchema`, and the function that makes its result."""

    @abstractmethod
    def _resource_result(self, value: Any, options: Json) -> ResourceResult: ...

    @abstractmethod
    def _prompt_result(self, value: Any, options: Json) -> Json: ...

    @abstractmethod
    def _error_text(self, kind: Kind, key: str, error: BaseException) -> str: ...

    @abstractmethod
    def _is_protocol_error(self, kind: Kind, error: MCPError) -> bool:
        """Whether the library answers with the error's own code and data."""

    def _tool_arguments(self, function: Function, arguments: Json) -> Json:
        return arguments

    def _security(self, options: Json) -> ResourceSecurity | None:
        return options.get("security") or self._resource_security

    def _decorator(self, kind: Kind, options: Json) -> Callable[[Target], Target]:
        def decorate(target: Target) -> Target:
            self._add(kind, target, options)
            return target

        return decorate

    def _add(self, kind: Kind, target: Any, options: Json) -> Any:
        function = target
        if isinstance(target, Component):
            function, options = target.fn, target.options
        options = getattr(function, "__fastmcp__", {}) | options
        with modules.skip_if_refused():
            refuse_unknown(kind, options, self._known_options[kind])
            given = {
                key: value for key, value in options.items() if value is not None or key in _DISABLED_BY_NONE
            }
            entry = self._entry(kind, function, given, decorators.authors_frame())
            if given.get("enabled", True) and self._should_store(entry):
                self._store(entry)
        return target

    def _store(self, entry: Entry) -> None:
        slot = entry.key, entry.version
        replaced = self._entries.get(slot)

        def undo() -> None:
            self._entries.pop(slot, None)
            if replaced:
                self._entries[slot] = replaced
            self._publish()

        modules.on_failure(undo)
        self._entries[slot] = entry
        self._publish()

    def _remove(self, kind: Kind, key: str, version: str | None = None) -> bool:
        """Remove one version, or all of them, and say whether there was any."""
        slots = [slot for slot in self._entries if slot[0] == (kind, key) and version in (None, slot[1])]
        for slot in slots:
            del self._entries[slot]
        self._publish()
        return bool(slots)

    def _visible(self) -> Iterable[Entry]:
        return self._entries.values()

    def _entry(self, kind: Kind, target: Any, options: Json, frame: FrameType) -> Entry:
        strict = kind == "tool" and self._has_strict_tools
        function = Function(kind, options.get("name"), target, dict(frame.f_locals), strict=strict)
        annotations = decorators.annotations_json(options.get("annotations"))
        descriptor = without_none(name=function.name, title=options.get("title"), annotations=annotations)
        descriptor |= decorators.icons_and_meta(options.get("icons") or None, options.get("meta"))
        descriptor |= without_none(**self._describe(kind, function, target, options))
        declare = {"tool": self._tool, "resource": self._resource, "prompt": self._prompt}[kind]
        declaration = declare(function, descriptor, options)
        place = f"{frame.f_code.co_filename}, line {frame.f_lineno}"
        return Entry(
            replace(declaration, descriptor=decorators.descriptor_as_json(declaration), place=place),
            function,
            frozenset(options.get("tags", ())),
            str(options["version"]) if "version" in options else None,
            self._reader(function, options) if kind == "resource" else None,
        )

    def _tool(self, function: Function, descriptor: Json, options: Json) -> Declaration:
        schema, convert = self._tool_output(function, options)

        async def validate(arguments: Json) -> Json:
            return function.check(self._tool_arguments(function, arguments))

        async def execute(arguments: Json) -> Json:
            return convert(await _call(function, self._tool_arguments(function, arguments)))

        # Chromium refuses a tool with no description.
        description = descriptor.get("description") or descriptor.get("title") or function.name
        descriptor = {"inputSchema": function.schema} | descriptor
        descriptor |= without_none(description=description, outputSchema=schema)
        handlers = {
            "validate": self._handler("tool", function, validate),
            "execute": self._handler("tool", function, execute),
        }
        return Declaration("tool", descriptor, handlers, options.get("timeout"))

    def _reader(self, function: Function, options: Json) -> Reader:
        async def read_values(params: Json) -> ResourceResult:
            # Unless the template has a policy of its own, that of each server above it applies too.
            for server in (*self._served_through(), self):
                if security := server._security(options):
                    check_values(params, **asdict(security))
            return self._resource_result(await _call(function, params), options)

        async def read(params: Json) -> ResourceResult:
            request = current_request.get(None)
            if request and request.server is self:
                return await read_values(params)
            caller, state = (request.caller, request.state) if request else (Caller(), None)
            result: ResourceResult = await self._run_request(caller, read_values, params, state)
            return result

        return read

    def _resource(self, function: Function, descriptor: Json, options: Json) -> Declaration:
        uri, read_values = options["uri"], self._reader(function, options)
        decorators.check_variables(function, uri)
        if self._security(options) != DEFAULT_RESOURCE_SECURITY:
            # The reader applies the author's policy in place of the page's.
            descriptor["unchecked"] = sorted(Template(uri).variables)

        async def read(request: Json) -> Json:
            result = await read_values(request.get("params") or {})
            contents = [item.to_json(request["uri"]) for item in result.contents]
            return without_none(contents=contents, _meta=result.meta)

        handlers = {"read": self._handler("resource", function, read)}
        descriptor |= {"uri": uri, "mimeType": options.get("mime_type", "text/plain")}
        return Declaration("resource", descriptor, handlers)

    def _prompt(self, function: Function, descriptor: Json, options: Json) -> Declaration:
        async def get(arguments: Json) -> Json:
            result = self._prompt_result(await _call(function, arguments), options)
            return without_none(description=descriptor.get("description")) | result

        handlers = {"get": self._handler("prompt", function, get)}
        return Declaration("prompt", descriptor | {"argsSchema": function.schema}, handlers)

    def _as_served(self, entry: Entry) -> Declaration:
        kind, key = entry.key
        if kind == "tool":
            return entry.declaration
        complete = self._completion_handler(entry.function, kind, key)
        return replace(entry.declaration, handlers={**entry.declaration.handlers, "complete": complete})

    def _completion_handler(self, function: Function, kind: Kind, key: str) -> Handler:
        async def call_completer(request: Json) -> list[str]:
            assert self._completer
            types, others = import_module("mcp_types"), request.get("arguments")
            answer = await _awaited(
                self._completer(
                    types.PromptReference(name=key)
                    if kind == "prompt"
                    else types.ResourceTemplateReference(uri=key),
                    types.CompletionArgument(name=request["name"], value=request["value"]),
                    types.CompletionContext(arguments=others) if others else None,
                )
            )
            return completion.suggestions(
                answer.values if isinstance(answer, types.Completion) else answer or []
            )

        def complete(request: Json, call: Call) -> None:
            if self._completer:
                label = f"{function.label}: the completion handler"
                execution.run(
                    label,
                    call,
                    lambda: self._run_request(call.caller, call_completer, request),
                    lambda values: values,
                )
            else:
                completion.handler(function, {})(request, call)

        return complete

    def _handler(self, kind: Kind, function: Function, work: Callable[[Json], Awaitable[Json]]) -> Handler:
        def handle(request: Json, call: Call) -> None:
            key = request["uri"] if kind == "resource" else function.name
            execution.finish(
                call,
                lambda: self._run_request(call.caller, work, request),
                lambda result: result,
                lambda error: self._error_for_caller(kind, key, function.label, error),
            )

        return handle

    async def _run_request(
        self, caller: Caller, work: Callable[[Json], Awaitable[Any]], request: Json, state: Json | None = None
    ) -> Any:
        for server in self._served_through() or [self]:
            await server._lifespan.enter()
        request_id, state = str(next(_request_ids)), {} if state is None else state
        token = current_request.set(RequestContext(self, caller, request_id, self._lifespan.value, state))
        try:
            return await work(request)
        finally:
            current_request.reset(token)

    async def _read(self, uri: str) -> ResourceResult:
        readers = {key: entry.read for (_, key), entry in self._resolved().items() if entry.read}
        # A fixed URI wins over a template that also matches it.
        for pattern in sorted(readers, key=lambda pattern: pattern != uri):
            params: Json | None = {} if pattern == uri else Template(pattern).match(uri)
            if params is not None:
                return await readers[pattern](params)
        raise ResourceNotFoundError(f"Unknown resource: {uri}")

    def _error_for_caller(self, kind: Kind, key: str, label: str, error: BaseException) -> Exception:
        if isinstance(error, CallerError | ClientError | LifespanFailed):
            return error
        if isinstance(error, MCPError) and self._is_protocol_error(kind, error):
            return ProtocolError(error.code, error.message, results.loggable(error.data))
        if isinstance(error, ValidationError) and kind != "tool":
            return CallerError(str(error))
        if kind == "resource" and isinstance(error, ResourceNotFoundError):
            return ResourceNotFound(key)
        if isinstance(error, results.InvalidResult):
            return execution.report_invalid_result(label, error)
        if not isinstance(error, (*EXPECTED_ERRORS, MCPError)):
            execution.log_failure(label, error)
        if isinstance(error, MissingMember):
            return ExecutionError(f"{label} failed: {error}")
        text, hint = self._error_text(kind, key, error), advice_for(error)
        return execution.failure(error, f"{text}. {hint}" if hint else text)


async def _call(function: Function, arguments: Json) -> Any:
    value = await _awaited(function.call(arguments, current_request.get().caller))
    if is_sdk_class(type(value), "InputRequiredResult"):
        raise results.InvalidResult("an InputRequiredResult, which a page cannot send. Use ctx.elicit().")
    return value


async def _awaited(value: Any) -> Any:
    return await value if inspect.isawaitable(value) else value
