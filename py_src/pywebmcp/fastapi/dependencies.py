"""Fills `Depends` parameters, by running a function as FastAPI runs a route."""

import inspect
from collections.abc import Awaitable, Callable, Sequence
from inspect import Parameter
from typing import Any

from fastapi import BackgroundTasks, Depends, FastAPI, Request, Response, params
from fastapi.routing import APIRoute
from starlette.routing import Match
from starlette.types import Scope

from ..authoring import type_hints
from ..core.call import Json
from .exchange import TASKS, exchange

Work = Callable[[Json], Awaitable[Any]]
"""Takes the parameters' values."""
_WORK = "pywebmcp.work"


def is_injected(parameter: Parameter) -> bool:
    """Whether FastAPI fills this parameter, and not the agent."""
    hint = getattr(parameter.annotation, "__value__", parameter.annotation)  # A `type` statement's alias.
    markers = (parameter.default, *type_hints.metadata(hint))
    return any(isinstance(each, params.Depends | params.Header | params.Cookie) for each in markers) or any(
        issubclass(cls, Request | Response | BackgroundTasks) for cls in type_hints.classes(hint)
    )


def _hint(parameter: Parameter) -> Any:
    """The only injected parameter with neither a type nor a default is `request`."""
    is_bare = parameter.annotation is Any and parameter.default is Parameter.empty
    return Request if is_bare else parameter.annotation


class Injector(APIRoute):
    """A route that no address reaches. It is among the app's routes so that lifespan dependencies start."""

    def __init__(self, app: FastAPI, parameters: Sequence[Parameter]) -> None:
        async def collect(**values: Any) -> Json:
            return values

        async def endpoint(request: Request, tasks: BackgroundTasks, values: Json = Depends(collect)) -> None:  # noqa: B008
            await request.scope[_WORK](values, tasks)

        by_name = [each.replace(kind=Parameter.KEYWORD_ONLY, annotation=_hint(each)) for each in parameters]
        collect.__signature__ = inspect.Signature(by_name)  # type: ignore[attr-defined]
        super().__init__(
            "/pywebmcp", endpoint, name="pywebmcp", include_in_schema=False, dependency_overrides_provider=app
        )
        self._plain = [each.name for each in by_name if each.annotation is Request]
        self._is_plain = len(self._plain) == len(parameters)
        if not self._is_plain:
            app.router.routes.append(self)

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        return Match.NONE, {}

    async def run(self, request: Request, work: Work) -> Any:
        """Return what `work` does. An exception that the app has a handler for becomes a `ToolError`."""
        if not self._is_plain:
            return await self._run_as_route(request, work)
        # A route's machinery would cost as much as the rest of the request, so only a failure pays for it.
        try:
            return await work(dict.fromkeys(self._plain, request))
        except Exception as error:

            async def fail(values: Json, error: Exception = error) -> None:
                raise error

            return await self._run_as_route(request, fail)

    async def _run_as_route(self, request: Request, work: Work) -> Any:
        results, later = [], []

        async def run(values: Json, tasks: BackgroundTasks) -> None:
            results.append(await work(values))
            # The agent should not wait for these.
            later.extend(tasks.tasks)
            tasks.tasks.clear()

        request.scope.setdefault("state", {})  # Both requests must have the same `state`.
        reply = await exchange(self.app, request, {**request.scope, _WORK: run})
        if not results or reply.status >= 400:
            raise reply.refusal()
        request.scope[TASKS] += later
        return results[0]
