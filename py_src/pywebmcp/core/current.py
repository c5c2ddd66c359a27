"""Which page, and which call of it, the running code works for. A shared worker has several pages."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from typing import Literal, Protocol

from .call import Call, Done

ConsoleLevel = Literal["log", "warn", "error"]
PageAction = Literal["call", "fetch", "cookie", "storage"]


class Page(Protocol):
    """One page that is connected to the tool host."""

    is_shared: bool
    """Whether other pages may use this interpreter too."""

    def write_console(self, level: ConsoleLevel, text: str) -> None: ...

    def request(self, action: PageAction, json: str, done: Done) -> Callable[[], object]:
        """Have the page do something, and return the function that cancels it."""

    def navigate(self, url: str, after_request: int | None) -> None:
        """Navigate, at once or when the page has the answer to its request with this id."""


@dataclass(frozen=True)
class Scope:
    page: Page
    call: Call | None = None
    """`None` at the top level of a tools file. A task that a call started keeps its call, which may end."""
    request_id: int | None = None
    """The id that the page gave the call."""

    @property
    def is_in_call(self) -> bool:
        return self.call is not None and self.call.running


_scope: ContextVar[Scope | None] = ContextVar("scope", default=None)
_default: Scope | None = None


def scope() -> Scope | None:
    return _scope.get() or _default


def set_only_page(page: Page | None) -> Page | None:
    """Name the page for code that has no scope, such as a callback from JavaScript. Return the last one."""
    global _default
    earlier, _default = _default, Scope(page) if page else None
    return earlier.page if earlier else None


def run_in(new_scope: Scope, work: Callable[[], object]) -> None:
    """Run `work`, and the tasks that it starts, in a scope."""
    context = copy_context()
    context.run(_scope.set, new_scope)
    context.run(work)


@contextmanager
def using(new_scope: Scope) -> Iterator[None]:
    """Do the same as `run_in` for a block, which may await."""
    token = _scope.set(new_scope)
    try:
        yield
    finally:
        _scope.reset(token)
