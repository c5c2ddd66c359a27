"""What the libraries' server classes share: declaring functions, and running them for a call."""

import inspect
import logging
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from dataclasses import replace
from importlib import import_module
from itertools import count
from types import FrameType, SimpleNamespace
from typing import Any, ClassVar, Self, TypeVar

from ..authoring import completion, decorators, execution, instructions, modules, results, tracebacks
from ..authoring.content import camel_case, dump_model, without_none
from ..authoring.errors import ResourceError, ResourceNotFoundError, ToolError
from ..authoring.function import Function
from ..core.call import Call, Caller, Json
from ..core.catalogue import Declaration, Handler, Kind, catalogue
from ..core.errors import AuthorError, CallerError, ClientError, ExecutionError, OutOfMemory, ResourceNotFound
from ..core.templates import Template
from .components import Component
from .content import ResourceResult
from .context import RequestContext, current_request
from .errors import MCPError, MissingMember, NamesMissingMembers, PromptError, unavailable
from .lifespan import Lifespan, LifespanFailed

Target = TypeVar("Target", bound=Callable[..., Any])
Convert = Callable[[Any], Json]

EXPECTED_ERRORS = (ToolError, ResourceError, PromptError)
_INVALID_PARAMS = -32602
# Ignoring one of these would change who may call a function, or what it does.
_REFUSED_OPTIONS = (
    *("auth", "auth_server_provider", "token_verifier", "middleware", "extensions", "providers"),
    *("transforms", "include_tags", "exclude_tags", "exclude_args", "tool_serializer", "serializer", "app"),
)

_log = logging.getLogger("pywebmcp")
_request_ids = count(1)


class Server(NamesMissingMembers, ABC):
    _keeps_first_duplicate: ClassVar[bool] = False

    def __init__(self, name: str, text: str | None, options: Json) -> None:
        self._refuse_options(type(self).__name__, options)
        self.name, self.instructions = name, text
        for key in ("title", "description", "version", "website_url", "icons"):
            setattr(self, key, options.get(key))
        self.settings = SimpleNamespace(**{"host": "127.0.0.1", "port": 8000, "debug": False} | options)
        self._lifespan = Lifespan(options.get("lifespan"), self)
        self._declarations: dict[tuple[Kind, str], Declaration] = {}
        self._readers: dict[str, Callable[[Json], Awaitable[ResourceResult]]] = {}
        self._completer: Callable[..., Any] | None = None
        if text:
            instructions.add(text)
        for tool in options.get("tools") or ():
            self._add("tool", tool, {})
        for resource in options.get("resources") or ():
            self._add("resource", resource, {})

    def __class_getitem__(cls, parameters: Any) -> type[Self]:
        return cls

    def run(self, *arguments: Any, **options: Any) -> None:
        """Do nothing, because the page is already serving."""

    async def run_async(self, *arguments: Any, **options: Any) -> None:
        """Do nothing, as `run` does."""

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

    def remove_tool(self, name: str) -> None:
        self._remove("tool", name)

    def remove_prompt(self, name: str) -> None:
        self._remove("prompt", name)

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

    def _tool_arguments(self, function: Function, arguments: Json) -> Json:
        return arguments

    def _refuse_options(self, label: str, options: Json) -> None:
        for key in _REFUSED_OPTIONS:
            if options.get(key):
                raise AuthorError(unavailable(f"{label}({key}=...)"))

    def _decorator(self, kind: Kind, options: Json) -> Callable[[Target], Target]:
        def decorate(target: Target) -> Target:
            self._add(kind, target, options)
            return target

        return decorate

    def _add(self, kind: Kind, target: Any, options: Json) -> Any:
        function = target
        if isinstance(target, Component):
            function, options = target.fn, target.options
        frame = decorators.authors_frame()
        place = f"{frame.f_code.co_filename}, line {frame.f_lineno}"
        with modules.skipping_refusal():
            self._refuse_options(kind, options)
            new = self._declaration(kind, function, without_none(**options) | _switches(options), frame)
            if self._keeps_first_duplicate and (kind, new.key) in self._declarations:
                _log.warning("%s: the %s '%s' is already declared, and is kept.", place, kind, new.key)
            elif options.get("enabled", True):
                self._declare(replace(new, descriptor=decorators.descriptor_as_json(new), place=place))
        return target

    def _declare(self, declaration: Declaration) -> None:
        self._publish(declaration)
        self._declarations[declaration.kind, declaration.key] = declaration

    def _remove(self, kind: Kind, key: str) -> None:
        if (kind, key) not in self._declarations:
            raise ToolError(f"Unknown {kind}: {key}")
        self._withdraw(self._declarations.pop((kind, key)))

    def _publish(self, declaration: Declaration) -> None:
        modules.declare(declaration)

    def _withdraw(self, declaration: Declaration) -> None:
        if catalogue.declarations.get((declaration.kind, declaration.key)) is declaration:
            catalogue.remove(declaration.kind, declaration.key)

    def _declaration(self, kind: Kind, target: Any, options: Json, frame: FrameType) -> Declaration:
        function = Function(kind, options.get("name"), target, dict(frame.f_locals))
        annotations = dump_model(options.get("annotations"))
        descriptor = without_none(
            name=function.name,
            title=options.get("title"),
            annotations=annotations and {camel_case(key): value for key, value in annotations.items()},
            icons=[dump_model(icon) for icon in options.get("icons", ())] or None,
            _meta=options.get("meta"),
        )
        descriptor |= without_none(**self._describe(kind, function, target, options))
        declare = {"tool": self._tool, "resource": self._resource, "prompt": self._prompt}[kind]
        return declare(function, descriptor, options)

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

    def _resource(self, function: Function, descriptor: Json, options: Json) -> Declaration:
        uri = options["uri"]
        decorators.check_variables(function, uri)

        async def read_values(params: Json) -> ResourceResult:
            return self._resource_result(await _call(function, params), options)

        async def read(request: Json) -> Json:
            result = await read_values(request.get("params") or {})
            contents = [item.to_json(request["uri"]) for item in result.contents]
            return without_none(contents=contents, _meta=result.meta)

        self._readers[uri] = read_values
        reference = {"type": "ref/resource", "uri": uri}
        handlers = {
            "read": self._handler("resource", function, read),
            "complete": self._completion_handler(function, "ResourceTemplateReference", reference),
        }
        descriptor |= {"uri": uri, "mimeType": options.get("mime_type", "text/plain")}
        return Declaration("resource", descriptor, handlers)

    def _prompt(self, function: Function, descriptor: Json, options: Json) -> Declaration:
        async def get(arguments: Json) -> Json:
            result = self._prompt_result(await _call(function, arguments), options)
            return without_none(description=descriptor.get("description")) | result

        reference = {"type": "ref/prompt", "name": function.name}
        handlers = {
            "get": self._handler("prompt", function, get),
            "complete": self._completion_handler(function, "PromptReference", reference),
        }
        return Declaration("prompt", descriptor | {"argsSchema": function.schema}, handlers)

    def _completion_handler(self, function: Function, reference_class: str, reference: Json) -> Handler:
        async def ask(request: Json) -> list[str]:
            assert self._completer
            types, others = import_module("mcp_types"), request.get("arguments")
            answer = await _awaited(
                self._completer(
                    getattr(types, reference_class)(**reference),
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
                    label, call, lambda: self._serve(call.caller, ask, request), lambda values: values
                )
            else:
                completion.handler(function, {})(request, call)

        return complete

    def _handler(self, kind: Kind, function: Function, work: Callable[[Json], Awaitable[Json]]) -> Handler:
        def handle(request: Json, call: Call) -> None:
            key = request["uri"] if kind == "resource" else function.name
            execution.finish(
                call,
                lambda: self._serve(call.caller, work, request),
                lambda result: result,
                lambda error: self._error_for_caller(kind, key, function.label, error),
            )

        return handle

    async def _enter_lifespan(self) -> None:
        await self._lifespan.enter()

    async def _serve(self, caller: Caller, work: Callable[[Json], Awaitable[Any]], request: Json) -> Any:
        await self._enter_lifespan()
        token = current_request.set(
            RequestContext(self, caller, str(next(_request_ids)), self._lifespan.value)
        )
        try:
            return await work(request)
        finally:
            current_request.reset(token)

    async def _read(self, uri: str) -> ResourceResult:
        # A fixed URI wins over a template that also matches it.
        for pattern in sorted(self._readers, key=lambda pattern: pattern != uri):
            params: Json | None = {} if pattern == uri else Template(pattern).match(uri)
            if params is not None:
                request, read = current_request.get(None), self._readers[pattern]
                if request is not None and request.server is self:
                    return await read(params)
                result: ResourceResult = await self._serve(
                    request.caller if request else Caller(), read, params
                )
                return result
        raise ResourceNotFoundError(f"Unknown resource: {uri}")

    def _error_for_caller(self, kind: Kind, key: str, label: str, error: BaseException) -> Exception:
        if isinstance(error, CallerError | ClientError | LifespanFailed):
            return error
        if isinstance(error, MCPError) and error.code == _INVALID_PARAMS and kind != "tool":
            return CallerError(error.message)
        if kind == "resource" and isinstance(error, ResourceNotFoundError):
            return ResourceNotFound(key)
        if isinstance(error, results.InvalidResult):
            _log.error("%s returned %s", label, error)
            return ExecutionError(f"{label} returned {error}")
        if not isinstance(error, (*EXPECTED_ERRORS, MCPError)):
            _log.error("%s failed.\n%s", label, tracebacks.render(error))
        if isinstance(error, MissingMember):
            return ExecutionError(f"{label} failed: {error}")
        failure = OutOfMemory if isinstance(error, MemoryError) else ExecutionError
        return failure(self._error_text(kind, key, error))


def _switches(options: Json) -> Json:
    """FastMCP's `output_schema=None` turns the schema off, where every other `None` means the default."""
    return {"output_schema": None} if options.get("output_schema", ...) is None else {}


async def _call(function: Function, arguments: Json) -> Any:
    return await _awaited(function.call(arguments, current_request.get().caller))


async def _awaited(value: Any) -> Any:
    return await value if inspect.isawaitable(value) else value
