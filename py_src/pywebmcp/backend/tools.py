"""A set of backend tools: how they are declared, who may use them, and what a caller learns of a failure."""

import logging
import re
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from inspect import Parameter
from typing import Any, ClassVar, Generic, NoReturn, TypedDict, TypeVar, Unpack, overload

from ..authoring import decorators, type_hints
from ..authoring.decorators import Target
from ..authoring.errors import ToolError
from ..authoring.function import Function
from ..authoring.results import InvalidResult, ToolOutput
from ..core import current
from ..core.call import Caller, Json
from ..core.catalogue import Declaration
from ..core.errors import AuthorError, InvalidArguments, NotFound
from ..core.registry import Entry
from ..core.results import text_result
from ..mcp import listing
from . import orm

NAVIGATE_KEY = "pywebmcp/navigate"
_NAME = re.compile(r"[A-Za-z0-9_.-]{1,128}")
_RESPONSE_ADVICE = "A tool returns data, raises ToolError to refuse, and redirects with page.navigate(url)."
_log = logging.getLogger("pywebmcp")

RequestT = TypeVar("RequestT")
Rule = Callable[..., Any]
"""An `allow` function. It takes the request first, and admits it by returning `True`."""
Run = Callable[[Any, Json], Awaitable[Json]]
"""Takes the request and the arguments, and returns MCP's result or raises."""


class ToolOptions(TypedDict, total=False):
    allow: Rule | None
    """A rule that must pass as well as the set's."""
    public: bool
    """Exempts the tool from the set's rule."""
    title: str | None
    description: str | None
    annotations: Any
    icons: Sequence[Any] | None
    meta: Json | None
    structured_output: bool | None


class _ReturnedResponse(InvalidResult):
    def __init__(self, status: int) -> None:
        # This is also how a view's decorator, such as `login_required`, refuses.
        cause = "The user may need to sign in, or may lack permission. " if status in (302, 401, 403) else ""
        super().__init__(f"an HTTP {status} response. {cause}{_RESPONSE_ADVICE}")


@dataclass(frozen=True, eq=False)
class Tool:
    """A function that was declared as a tool."""

    function: Function
    output: ToolOutput
    return_classes: tuple[type, ...]
    response_class: type[Any]

    def start(self, arguments: Json, injected: Json) -> Any:
        """Validate the arguments, and return what the function returns, which may be awaitable."""
        return self.function.call(arguments, Caller(), injected)

    def result(self, value: Any) -> Json:
        """Return MCP's result for the function's final value. This may query the database."""
        if isinstance(value, self.response_class):
            raise _ReturnedResponse(value.status_code)
        match value:
            # A Flask view refuses with `return body, 403`.
            case tuple((_, int(status), *_)) if 400 <= status < 600 and tuple not in self.return_classes:
                raise _ReturnedResponse(status)
        return self.output.result(orm.project(value, self.return_classes))


@dataclass(frozen=True)
class _Registration:
    entry: Entry
    rules: list[Rule]
    run: Run


class _RemotePage:
    """The page as a backend tool sees it: only the call's result reaches it."""

    is_shared = False
    url: str | None = None

    def write_console(self, level: str, text: str) -> None: ...

    def request(self, action: str, json: str, done: object) -> NoReturn:
        raise RuntimeError(f"page.{action} works only in the page. A backend tool has only page.navigate.")

    def navigate(self, url: str, after_request: int | None) -> None:
        self.url = url


class BaseTools(ABC, Generic[RequestT]):
    """A framework's subclass says how to run an author's function, and which exceptions are refusals."""

    _request_class: ClassVar[type]
    _response_class: ClassVar[type]

    def __init__(self, *, allow: Rule) -> None:
        """`allow` takes the request, and returns `True` if it may list and call the tools."""
        self._allow = _checked_rule(allow)
        self._tools: dict[str, _Registration] = {}

    @overload
    def tool(self, name: Target, /) -> Target: ...

    @overload
    def tool(self, name: str | None = None, **options: Unpack[ToolOptions]) -> Callable[[Target], Target]: ...

    def tool(self, name: Any = None, **options: Unpack[ToolOptions]) -> Any:
        """Declare a function as a tool that runs on the server, and return the function unchanged.

        `allow=` is a rule that must pass as well as the set's, and `public=True` exempts the tool from the
        set's. The other options are those of `pywebmcp.tool`, except `timeout`.
        """
        scope = dict(decorators.authors_frame().f_locals)

        def decorate(target: Target) -> Target:
            given = None if target is name else name
            self._declare(Function("tool", given, target, scope, is_injected=self._is_injected), options)
            return target

        return decorate(name) if callable(name) else decorate

    async def list_tools(self, request: RequestT, *, modern: bool = False) -> list[Json]:
        """Describe the tools that a request may use, as MCP lists them."""
        allowed = await self._allowed(self._tools.values(), request)
        return listing.describe((tool.entry for tool in allowed), modern)

    async def call_tool(self, request: RequestT, name: str, arguments: Json) -> Json:
        """Return MCP's result, or raise `NotFound` or `InvalidArguments`."""
        tool = self._tools.get(name)
        if not (tool and await self._allowed([tool], request)):
            raise NotFound(f"Unknown tool: {name}. The user may need to sign in, or may lack permission.")
        page, label = _RemotePage(), f"Tool '{name}'"
        try:
            with current.using(current.Scope(page)):
                result = await tool.run(request, arguments)
        except InvalidArguments:
            raise
        except Exception as error:
            if (message := self._message_for_agent(error)) is None:
                return _report_failure(label, error)
            result = text_result(message or f"{label} failed.", is_error=True)
        if page.url is not None:
            result["_meta"] = {**result.get("_meta", {}), NAVIGATE_KEY: page.url}
        return result

    @abstractmethod
    async def _evaluate(self, rule: Rule, request: RequestT) -> Any:
        """Return the rule's final value, awaited if need be."""

    @abstractmethod
    async def _execute(self, tool: Tool, request: RequestT, arguments: Json) -> Json:
        """Run `tool.start` and then `tool.result`, and let their exceptions pass."""

    @abstractmethod
    def _refusal(self, error: Exception) -> str | None:
        """Return the message of an exception by which the framework refuses a request, or else `None`."""

    def _is_injected(self, parameter: Parameter) -> bool:
        # Views take an unannotated `request`. As an argument, it would be whatever the agent sent.
        if parameter.annotation is Any:
            return parameter.name == "request"
        return any(issubclass(cls, self._request_class) for cls in type_hints.classes(parameter.annotation))

    def _declare(self, function: Function, options: ToolOptions) -> None:
        if function.contexts:
            raise AuthorError(
                f"{function.label}: a backend tool answers once, so it cannot take a Context. Remove it."
            )
        classes = tuple(type_hints.classes(function.return_hint))
        if model := next(filter(orm.is_model, classes), None):
            raise AuthorError(f"{function.label}: {model.__name__} is an ORM class. {orm.ADVICE}")
        if any(issubclass(cls, self._response_class) for cls in classes):
            raise AuthorError(f"{function.label}: its return type is an HTTP response. {_RESPONSE_ADVICE}")
        output = ToolOutput(function.label, function.return_hint, options.get("structured_output"))
        descriptor = decorators.tool_descriptor(
            function,
            output.schema,
            options.get("title"),
            options.get("description"),
            options.get("annotations"),
        )
        tool = Tool(function, output, classes, self._response_class)
        self._register(descriptor, options, partial(self._execute, tool))

    def _register(self, descriptor: Json, options: ToolOptions, run: Run) -> None:
        """Add a tool. Of the options, this applies `allow`, `public`, `icons` and `meta`."""
        name, known = descriptor["name"], ToolOptions.__annotations__
        if unknown := options.keys() - known:
            raise AuthorError(
                f"Tool '{name}': a backend tool has no {min(unknown)}=, only {', '.join(known)}."
            )
        if not _NAME.fullmatch(name):
            raise AuthorError(
                f"Tool '{name}': a name has up to 128 ASCII letters, digits, _, . and -. Pass name=."
            )
        if name in self._tools:
            raise AuthorError(f"Tool '{name}': the set already has a tool of that name. Pass name=.")
        descriptor = descriptor | decorators.icons_and_meta(options.get("icons"), options.get("meta"))
        descriptor = orm.project(descriptor, ())  # Django's lazy translations become text.
        descriptor = decorators.descriptor_as_json(Declaration("tool", descriptor, {}))
        rules = [] if options.get("public") is True else [self._allow]
        if options.get("allow") is not None:
            rules.append(_checked_rule(options["allow"]))
        self._tools[name] = _Registration(Entry("tool", descriptor, invoke=lambda *_: None), rules, run)

    async def _allowed(self, tools: Iterable[_Registration], request: RequestT) -> list[_Registration]:
        """Run each rule at most once, and a tool's own only after the set's has passed."""
        verdicts: dict[int, bool] = {}
        allowed = []
        for tool in tools:
            for rule in tool.rules:
                if id(rule) not in verdicts:
                    verdicts[id(rule)] = await self._admits(rule, request)
                if not verdicts[id(rule)]:
                    break
            else:
                allowed.append(tool)
        return allowed

    async def _admits(self, rule: Rule, request: RequestT) -> bool:
        try:
            verdict = await self._evaluate(rule, request)
            if verdict and verdict is not True:
                _log.warning("allow=%r returned a %s. Only True admits.", rule, type(verdict).__name__)
        except Exception as error:
            if self._message_for_agent(error) is None:
                _log.exception("allow=%r failed, so the request is not admitted.", rule)
            return False
        return verdict is True

    def _message_for_agent(self, error: Exception) -> str | None:
        """Return the message of an exception that was raised on purpose, or else `None`."""
        if isinstance(error, ExceptionGroup):  # A TaskGroup wraps what its tasks raise.
            messages = [self._message_for_agent(each) for each in error.exceptions]
            return None if None in messages else messages[0]
        return str(error) if isinstance(error, ToolError) else self._refusal(error)


def _checked_rule(rule: Any) -> Rule:
    if not callable(rule):
        raise AuthorError(
            f"allow= takes a function of the request, such as `lambda request: True`, not {rule!r}."
        )
    checked: Rule = rule
    return checked


def _report_failure(label: str, error: Exception) -> Json:
    """Log an unexpected exception. Its text can hold the server's data, so the agent does not get it."""
    if isinstance(error, InvalidResult):
        _log.error("%s returned %s", label, error)
    else:
        _log.error("%s failed.", label, exc_info=error)
    if isinstance(error, orm.UndeclaredFields | _ReturnedResponse):
        return text_result(f"{label} returned {error}", is_error=True)
    return text_result(f"{label} failed. The server's log has the cause.", is_error=True)
