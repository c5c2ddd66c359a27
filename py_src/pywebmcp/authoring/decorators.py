"""`@tool`, `@resource` and `@prompt`, and the functions that remove what they declare."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from types import FrameType
from typing import Any, TypeVar, overload

from pydantic_core import to_jsonable_python

from ..core.call import Call, Json, is_number
from ..core.catalogue import Declaration, Kind, catalogue
from ..core.errors import AuthorError, LimitExceeded
from ..core.limits import encode_exact
from ..core.templates import Template
from . import completion, modules, results, schemas
from .completion import Completer
from .content import camel_case, dump_model, without_none
from .execution import run
from .function import Function

Target = TypeVar("Target", bound=Callable[..., Any])


@overload
def tool(name: Target, /) -> Target: ...


@overload
def tool(
    name: str | None = None,
    *,
    title: str | None = None,
    description: str | None = None,
    annotations: Any = None,
    icons: Sequence[Any] | None = None,
    meta: Json | None = None,
    structured_output: bool | None = None,
    timeout: float | None = None,
) -> Callable[[Target], Target]: ...


def tool(
    name: Any = None,
    *,
    title: str | None = None,
    description: str | None = None,
    annotations: Any = None,
    icons: Sequence[Any] | None = None,
    meta: Json | None = None,
    structured_output: bool | None = None,
    timeout: float | None = None,
) -> Any:
    """Register a function as a tool, and return the function unchanged.

    Args:
        name: Defaults to the function's.
        title: What people see in place of the name.
        description: Defaults to the docstring, without its argument section.
        annotations: MCP's hints, such as `{"readOnlyHint": True}`.
        icons: MCP's icons, such as `[{"src": "https://example.com/icon.png"}]`.
        meta: Sent as `_meta`.
        structured_output: `False` sends text alone, with no `outputSchema`. `True` requires one.
        timeout: After this many seconds, a call ends with an error and is cancelled.
    """

    def declare(function: Function) -> Declaration:
        if timeout is not None and not (is_number(timeout) and timeout > 0):
            raise AuthorError(
                f"{function.label}: timeout must be a number of seconds above 0, not {timeout!r}."
            )
        output = results.ToolOutput(function.label, function.return_hint, structured_output)

        def validate(arguments: Json, call: Call) -> None:
            run(function.label, call, lambda: function.check(arguments), dict)

        def execute(arguments: Json, call: Call) -> None:
            run(function.label, call, lambda: function.call(arguments, call.caller), output.result)

        descriptor = tool_descriptor(function, output.schema, title, description, annotations)
        handlers = {"validate": validate, "execute": execute}
        return Declaration("tool", descriptor | icons_and_meta(icons, meta), handlers, timeout)

    return _decorator("tool", name, declare)


def tool_descriptor(
    function: Function,
    output_schema: Json | None,
    title: str | None,
    description: str | None,
    annotations: Any,
) -> Json:
    return without_none(
        name=function.name,
        title=title,
        # Chromium refuses a tool with no description.
        description=description or function.description or title or function.name,
        inputSchema=function.schema,
        outputSchema=output_schema,
        annotations=annotations_json(annotations),
    )


def resource(
    uri: str,
    *,
    name: str | None = None,
    title: str | None = None,
    description: str | None = None,
    mime_type: str | None = None,
    icons: Sequence[Any] | None = None,
    meta: Json | None = None,
    complete: Mapping[str, Completer] | None = None,
    unchecked: Sequence[str] = (),
) -> Callable[[Target], Target]:
    """Register a function that returns text, bytes or data as a resource.

    Args:
        uri: A URI, or a template such as `notes://{id}` whose variables are the function's parameters.
        name: Defaults to the function's.
        title: What people see in place of the name.
        description: Defaults to the docstring, without its argument section.
        mime_type: Defaults to plain text, binary or JSON, by what the function returns.
        icons: MCP's icons, such as `[{"src": "https://example.com/icon.png"}]`.
        meta: Sent as `_meta`.
        complete: For a variable, a function `(typed, other_arguments)` that suggests values.
        unchecked: The variables that may be an absolute path, or leave their folder through `..`.
    """
    if not isinstance(uri, str):
        with modules.skip_if_refused():
            raise AuthorError('@resource needs a URI: write @resource("app://settings").')
        return uri if callable(uri) else lambda target: target

    def declare(function: Function) -> Declaration:
        check_variables(function, uri)

        def read(request: Json, call: Call) -> None:
            run(
                function.label,
                call,
                lambda: function.call(request.get("params") or {}, call.caller),
                lambda value: results.resource_result(value, request["uri"], mime_type),
                uri=request["uri"],
            )

        descriptor = without_none(
            uri=uri,
            name=function.name,
            title=title,
            description=description or function.description or None,
            mimeType=mime_type or results.resource_mime_type(function.return_hint),
            unchecked=unchecked or None,
        )
        handlers = {"read": read, "complete": completion.handler(function, complete or {})}
        return Declaration("resource", descriptor | icons_and_meta(icons, meta), handlers)

    decorator: Callable[[Target], Target] = _decorator("resource", name, declare)
    return decorator


@overload
def prompt(name: Target, /) -> Target: ...


@overload
def prompt(
    name: str | None = None,
    *,
    title: str | None = None,
    description: str | None = None,
    icons: Sequence[Any] | None = None,
    meta: Json | None = None,
    complete: Mapping[str, Completer] | None = None,
) -> Callable[[Target], Target]: ...


def prompt(
    name: Any = None,
    *,
    title: str | None = None,
    description: str | None = None,
    icons: Sequence[Any] | None = None,
    meta: Json | None = None,
    complete: Mapping[str, Completer] | None = None,
) -> Any:
    """Register a function that returns text, content or messages, or a list of them, as a prompt.

    Args:
        name: Defaults to the function's.
        title: What people see in place of the name.
        description: Defaults to the docstring, without its argument section.
        icons: MCP's icons, such as `[{"src": "https://example.com/icon.png"}]`.
        meta: Sent as `_meta`.
        complete: For a parameter, a function `(typed, other_arguments)` that suggests values.
    """

    def declare(function: Function) -> Declaration:
        summary = without_none(description=description or function.description or None)

        required = function.schema.get("required", ())

        def get(arguments: Json, call: Call) -> None:
            # Clients show a prompt as a form, and send its empty fields too.
            filled = {key: value for key, value in arguments.items() if value != "" or key in required}
            run(
                function.label,
                call,
                lambda: function.call(filled, call.caller),
                lambda value: summary | {"messages": results.messages(value)},
            )

        descriptor = without_none(name=function.name, title=title, argsSchema=function.schema) | summary
        handlers = {"get": get, "complete": completion.handler(function, complete or {})}
        return Declaration("prompt", descriptor | icons_and_meta(icons, meta), handlers)

    return _decorator("prompt", name, declare)


def remove_tool(name: str, *, missing_ok: bool = False) -> None:
    """Unregister a tool. Calls that are already running still finish.

    An unknown name is an error, unless `missing_ok` is true.
    """
    _remove("tool", name, missing_ok)


def remove_resource(uri: str, *, missing_ok: bool = False) -> None:
    """Unregister the resource or template that was declared with `uri`."""
    _remove("resource", uri, missing_ok)


def remove_prompt(name: str, *, missing_ok: bool = False) -> None:
    """Unregister a prompt."""
    _remove("prompt", name, missing_ok)


def notify_resource_updated(uri: str) -> None:
    """Tell the clients that subscribed to `uri` to read it again."""
    catalogue.resource_updated(str(uri))


def _decorator(kind: Kind, name: Any, declare: Callable[[Function], Declaration]) -> Any:
    """Return the decorator. If it was written without parentheses, `name` is the function: apply it."""
    bare = callable(name) or isinstance(name, classmethod | property)
    # Postponed annotations may name classes that are local to the frame that applied the decorator.
    frame = authors_frame()
    scope, place = dict(frame.f_locals), f"{frame.f_code.co_filename}, line {frame.f_lineno}"

    def decorate(target: Target) -> Target:
        with modules.skip_if_refused():
            declaration = declare(Function(kind, None if bare else name, target, scope))
            modules.declare(replace(declaration, descriptor=descriptor_as_json(declaration), place=place))
        return target

    return decorate(name) if bare else decorate


def authors_frame() -> FrameType:
    """Return the nearest caller outside this package, some of whose modules wrap the decorators."""
    frame = sys._getframe()
    package = frame.f_code.co_filename.rpartition("authoring")[0]
    while frame.f_back and frame.f_code.co_filename.startswith(package):
        frame = frame.f_back
    return frame


def descriptor_as_json(declaration: Declaration) -> Json:
    """Return the descriptor with such values as dates in `meta` converted, as the SDK converts them."""
    try:
        descriptor: Json = to_jsonable_python(declaration.descriptor)
        for member in ("inputSchema", "outputSchema", "argsSchema"):
            if isinstance(descriptor.get(member), dict):
                descriptor[member] = schemas.with_exact_numbers(descriptor[member])
        encode_exact(descriptor, "It")
    except (ValueError, LimitExceeded) as error:
        raise AuthorError(
            f"The {declaration.kind} {declaration.key!r} cannot be sent as JSON. Check its options: {error}"
        ) from None
    return descriptor


def annotations_json(annotations: Any) -> Any:
    return annotations and {camel_case(key): value for key, value in dump_model(annotations).items()}


def icons_and_meta(icons: Sequence[Any] | None, meta: Json | None) -> Json:
    return without_none(icons=icons and [dump_model(icon) for icon in icons], _meta=meta)


def check_variables(function: Function, uri: str) -> None:
    variables = Template(uri).variables
    if unused := sorted(variables - function.properties.keys()):
        raise AuthorError(f"{function.label}: {uri} has {{{unused[0]}}}. Give the function that parameter.")
    if missing := sorted(set(function.schema.get("required", ())) - variables):
        raise AuthorError(
            f"{function.label}: nothing in {uri} fills the parameter '{missing[0]}'. "
            f"Put {{{missing[0]}}} in the URI, or give it a default."
        )


def _remove(kind: Kind, key: str, missing_ok: bool) -> None:
    if not catalogue.remove(kind, key) and not missing_ok:
        declared = ", ".join(known for its_kind, known in catalogue.declarations if its_kind == kind)
        raise AuthorError(f"No Python {kind} is declared as {key!r}. There are: {declared or 'none'}.")
