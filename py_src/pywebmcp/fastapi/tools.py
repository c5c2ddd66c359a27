"""`Tools`: adapts the backend's endpoint and tag to FastAPI."""

import inspect
from collections.abc import Callable
from functools import partial
from inspect import Parameter
from pathlib import Path
from typing import Any, Unpack
from urllib.parse import quote

from fastapi import BackgroundTasks, FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.routing import iter_route_contexts
from fastapi.staticfiles import StaticFiles

from ..authoring import decorators, type_hints
from ..authoring.decorators import Target
from ..authoring.function import Function
from ..backend import endpoint, static_files, tag
from ..backend.tools import BaseTools, Rule, Tool, ToolOptions
from ..core.call import Json
from ..core.errors import AuthorError
from .dependencies import Injector, is_injected
from .exchange import COOKIES, TASKS
from .routes import RouteTool


class Tools(BaseTools[Request]):
    """Tools that run in a FastAPI app. They and `allow` may have `Request` and `Depends` parameters."""

    _request_class = Request
    _response_class = Response

    def __init__(self, *, allow: Rule, origin_trial: str | None = None) -> None:
        """`allow` takes the request, and returns `True` if it may list and call the tools."""
        super().__init__(allow=allow)
        self._origin_trial = origin_trial
        self._paths: dict[FastAPI, str] = {}
        self._setups: list[Callable[[FastAPI], None]] = []
        self._injectors: dict[tuple[FastAPI, int], Injector] = {}
        """By the app, and the id of a rule or a function."""
        self._rules_given_request: set[int] = set()
        self._prepare_rule(allow)

    def init_app(self, app: FastAPI, path: str = "/mcp") -> None:
        """Serve the tools at `path`, and the runtime's files below it."""
        if not isinstance(app, FastAPI):
            raise AuthorError('init_app takes the app, not a router. For a prefix, pass path="/api/mcp".')
        static_files.runtime_paths()
        for setup in self._setups:
            setup(app)
        self._paths[app] = path
        app.add_api_route(path, self._serve, methods=["POST", "GET", "DELETE"], include_in_schema=False)
        app.add_route(path.rstrip("/") + "/static/{path:path}", _serve_file, include_in_schema=False)
        # An earlier route or mount may take every address, as a single-page app's does.
        app.router.routes[:] = app.router.routes[-2:] + app.router.routes[:-2]

    def add_route(
        self,
        endpoint: Target,
        name: str | None = None,
        *,
        route: str | None = None,
        **options: Unpack[ToolOptions],
    ) -> Target:
        """Make a route's function a tool that runs through the app, and return the function unchanged.

        If the function has several routes, `route`, such as "POST /items", says which. The other options are
        those of `tool`, except `structured_output`.
        """
        if "structured_output" in options:
            raise AuthorError("add_route has no structured_output=: a route's response decides that.")
        self._prepare_rule(options.get("allow"))
        by_app: dict[FastAPI, RouteTool] = {}

        def setup(app: FastAPI) -> None:
            tool = RouteTool(app, endpoint, route)
            if not by_app:
                descriptor = tool.descriptor(name, options)
                self._register(
                    descriptor, options, lambda request, given: by_app[request.app].call(request, given)
                )
            by_app[app] = tool

        self._for_each_app(setup)
        return endpoint

    def script_tag(self, request: Request, **arguments: Any) -> str:
        """Return the tag's HTML, which templates do not escape.

        `python=` names files in the app's `StaticFiles`, and `user=` says whose page this is. `nonce=`
        defaults to `request.state.csp_nonce`. The other arguments are the `data-webmcp-*` attributes.
        """
        if request.app not in self._paths:
            raise AuthorError("This request's app does not serve the tools. Call tools.init_app(app).")
        url = quote(request.scope.get("root_path", "") + self._paths[request.app])
        nonce = getattr(request.state, "csp_nonce", None)
        arguments = {"backend": url, "origin_trial": self._origin_trial, "nonce": nonce} | arguments

        def runtime_url(path: str) -> str:
            return static_files.versioned(f"{url.rstrip('/')}/static/{path}")

        return _Html(tag.script_tag(arguments, runtime_url, partial(_find_static, request)))

    async def _serve(self, request: Request) -> Response:
        local_only = request.app.debug and not any(
            each.cls is TrustedHostMiddleware for each in request.app.user_middleware
        )
        headers = request.headers
        request.scope.update({COOKIES: [], TASKS: []})
        answer = endpoint.refuse(request.method, headers, headers.get("host", ""), local_only=local_only)
        answer = answer or await endpoint.respond(self, request, headers, await _read_body(request))
        tasks = BackgroundTasks(request.scope[TASKS]) if request.scope[TASKS] else None
        response = Response(answer.body, answer.status, answer.headers, background=tasks)
        for cookie in request.scope[COOKIES]:
            response.headers.append("Set-Cookie", cookie)
        return response

    def _is_injected(self, parameter: Parameter) -> bool:
        return super()._is_injected(parameter) or is_injected(parameter)

    def _declare(self, function: Function, options: ToolOptions) -> None:
        super()._declare(function, options)
        self._prepare(function, function.injected)
        self._prepare_rule(options.get("allow"))

    def _prepare_rule(self, rule: Rule | None) -> None:
        if callable(rule):
            signature = type_hints.signature(f"allow={rule!r}", rule, decorators.authors_frame().f_locals)
            parameters = list(signature.parameters.values())
            # A dependency in first place must get its own value, and not the request.
            if parameters and (parameters[0].annotation is Request or not is_injected(parameters[0])):
                self._rules_given_request.add(id(rule))
                del parameters[0]
            self._prepare(rule, list(filter(is_injected, parameters)))

    def _prepare(self, owner: object, parameters: list[Parameter]) -> None:
        def setup(app: FastAPI) -> None:
            if (app, id(owner)) not in self._injectors:
                self._injectors[app, id(owner)] = Injector(app, parameters)

        self._for_each_app(setup)

    def _for_each_app(self, setup: Callable[[FastAPI], None]) -> None:
        for app in self._paths:
            setup(app)
        self._setups.append(setup)

    async def _evaluate(self, rule: Rule, request: Request) -> Any:
        first = [request] if id(rule) in self._rules_given_request else []

        async def work(values: Json) -> Any:
            return await _finish(inspect.iscoroutinefunction(rule), partial(rule, *first, **values))

        return await self._injectors[request.app, id(rule)].run(request, work)

    async def _execute(self, tool: Tool, request: Request, arguments: Json) -> Json:
        async def work(values: Json) -> Any:
            return await _finish(tool.function.is_async, partial(tool.start, arguments, values), tool.result)

        result: Json = await self._injectors[request.app, id(tool.function)].run(request, work)
        return result

    def _refusal(self, error: Exception) -> None:
        """The app's exception handlers have already turned FastAPI's refusals into a `ToolError`."""


class _Html(str):
    def __html__(self) -> str:
        return self


async def _finish(
    is_async: bool, start: Callable[[], Any], convert: Callable[[Any], Any] = lambda x: x
) -> Any:
    """Return a function's final value, converted. A synchronous function runs in a thread, as does that."""

    def run() -> Any:
        value = start()
        return value if inspect.isawaitable(value) else convert(value)

    value = run() if is_async else await run_in_threadpool(run)
    return convert(await value) if inspect.isawaitable(value) else value


async def _read_body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > endpoint.MAX_BODY_BYTES:
            break
    return bytes(body)


def _serve_file(request: Request) -> Response:
    get = request.headers.get
    file = static_files.serve(
        request.path_params["path"], get("accept-encoding", ""), get("if-none-match", ""), request.url.query
    )
    return Response(file.body, file.status, file.headers)


def _find_static(request: Request, name: str) -> tuple[str, Path]:
    for route in iter_route_contexts(request.app.routes):
        if isinstance(files := getattr(route, "app", None), StaticFiles):
            path, status = files.lookup_path(name)
            if status:
                return quote(f"{request.scope.get('root_path', '')}{route.path}/{name}"), Path(path)
    raise AuthorError(
        f"python={name!r} is in none of the app's StaticFiles. Give its path inside one of them."
    )
