"""Serves a set of tools from a synchronous view. Only an author's async function gets an event loop."""

from abc import abstractmethod
from collections.abc import Awaitable, Callable, Coroutine
from inspect import isawaitable
from typing import Any, TypeVar

from ..core.call import Json
from .tools import BaseTools, RequestT, Rule, Tool

T = TypeVar("T")


def complete(coroutine: Coroutine[Any, Any, T]) -> T:
    """Return the result of a coroutine that never suspends, as those of `BlockingTools` never do."""
    try:
        coroutine.send(None)
    except StopIteration as stop:
        result: T = stop.value
        return result
    raise RuntimeError(f"{coroutine!r} needs an event loop.")


class BlockingTools(BaseTools[RequestT]):
    @abstractmethod
    def _run_async(self, function: Callable[[], Coroutine[Any, Any, Any]]) -> Any:
        """Run an async function in an event loop, and block until it returns."""

    async def _evaluate(self, rule: Rule, request: RequestT) -> Any:
        return self._wait_for(rule(request))

    async def _execute(self, tool: Tool, request: RequestT, arguments: Json) -> Json:
        injected = {parameter.name: request for parameter in tool.function.injected}
        return tool.result(self._wait_for(tool.start(arguments, injected)))

    def _wait_for(self, value: Awaitable[Any] | Any) -> Any:
        async def wait() -> Any:
            return await value

        return self._run_async(wait) if isawaitable(value) else value
