"""A server's `lifespan`: entered before the first call, and left open for as long as Python runs."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from typing import Any

from ..authoring import execution
from ..core.errors import ExecutionError

Factory = Callable[[Any], AbstractAsyncContextManager[Any]]


class LifespanFailed(ExecutionError):
    pass


class Lifespan:
    def __init__(self, factory: Factory | None, server: Any) -> None:
        self.value: Any = {}
        self._factory = factory
        self._server = server
        self._task: asyncio.Task[None] | None = None
        self._settled = asyncio.Event()
        self._failure: str | None = None

    async def enter(self) -> None:
        if self._factory is None:
            return
        # It has a task of its own, so that cancelling the first call does not end it.
        self._task = self._task or asyncio.create_task(self._keep_open(self._factory))
        await self._settled.wait()
        if self._failure:
            raise LifespanFailed(self._failure)

    async def _keep_open(self, factory: Factory) -> None:
        try:
            async with factory(self._server) as self.value:
                self._settled.set()
                await asyncio.Event().wait()
        except (Exception, SystemExit) as error:
            label = f"The lifespan of the server '{self._server.name}'"
            execution.log_failure(label, error)
            self._failure = (
                f"{label} failed with {type(error).__name__}, so nothing runs until the page is reloaded. "
                "The page's console has the traceback."
            )
        finally:
            self._settled.set()


class Composable:
    """FastMCP's lifespans, which `|` joins. Their dictionaries are merged."""

    def __init__(self, *factories: Factory) -> None:
        self._factories = factories

    def __or__(self, other: Factory) -> "Composable":
        return Composable(self, other)

    @asynccontextmanager
    async def __call__(self, server: Any) -> AsyncIterator[Any]:
        async with AsyncExitStack() as stack:
            first, *rest = [await stack.enter_async_context(each(server)) for each in self._factories]
            merged = {} if first is None else first
            for value in rest:
                merged = {**merged, **(value or {})}
            yield merged


def composable(function: Callable[[Any], AsyncIterator[Any]]) -> Composable:
    return Composable(asynccontextmanager(function))
