"""Keeps the registry level with what the loader holds, and runs those entries' callbacks."""

from itertools import count
from typing import Any

from ..core.call import Call, Caller
from ..core.catalogue import Declaration, Handler
from ..core.errors import AuthorError, ExecutionError, InvalidArguments, LimitExceeded, NotFound
from ..core.limits import decode, encode
from ..core.registry import Entry, Registry, Source, log
from ..core.results import StandardResult, TextOnly
from . import ffi
from .standard import TextCaller


def _outcome(kind: str, text: str, name: str, caller: Caller) -> Any:
    """Read what the loader's `invoke` reports."""
    if kind == "input":
        return InvalidArguments(f'Invalid arguments for "{name}": {text}')
    if kind == "output":
        return AuthorError(f'Invalid result from "{name}": {text}')
    if kind == "thrown":
        return ExecutionError(text)
    if kind == "unanswered":
        return NotFound(f"Unknown tool: {name}")
    if isinstance(caller, TextCaller) and kind != "string":
        return TextOnly(text)
    try:
        return decode(text, f'The result of "{name}"')
    except LimitExceeded as error:
        return ExecutionError(str(error))
    except ValueError:
        return TextOnly(text)


class Entries:
    def __init__(self, loader: Any, registry: Registry) -> None:
        self.loader = loader
        self._invoke = loader.invoke
        self._registry = registry
        self._by_id: dict[int, Entry | None] = {}
        self._declared: dict[int, tuple[Declaration, bool]] = {}
        self._offered: dict[Declaration, Any] = {}
        """The loader's entry for each declaration."""
        self._calls: dict[int, tuple[Call, str, Handler | None, Any]] = {}
        self._numbers = count(1)

    def offer(self, declaration: Declaration, form: bool = False) -> None:
        """Register through the loader, so that the page and the context below see it too."""
        held = self.loader.offer(declaration.kind, ffi.to_js(declaration.descriptor))
        if isinstance(held, str):
            raise AuthorError(held)
        self._declared[held.js_id] = declaration, form
        self._offered[declaration] = held

    def withdraw(self, declaration: Declaration) -> None:
        if held := self._offered.pop(declaration, None):
            del self._declared[held.js_id]
            self.loader.remove(held)

    def withdraw_all(self) -> None:
        for declaration in list(self._offered):
            self.withdraw(declaration)

    def declared(self, entry_id: int) -> tuple[Declaration, bool] | None:
        """Give the declaration behind an entry, and whether it stands for a form."""
        return self._declared.get(entry_id)

    def sync(self, changed: Any) -> None:
        """Take the loader's set of changes. An entry that is known was removed, and any other was added."""
        for held in changed:
            if (entry_id := held.js_id) in self._by_id:
                if entry := self._by_id.pop(entry_id):
                    self._registry.remove(entry)
                continue
            try:
                entry = self.entry(held)
                self._registry.add(entry)
            except LimitExceeded as error:
                entry = None
                log.warning("%s It stays off MCP.", error)
            self._by_id[entry_id] = entry
        changed.clear()

    def entry(self, held: Any) -> Entry:
        """Give the entry for one of the loader's, even if it has been removed."""
        if entry := self._by_id.get(entry_id := held.js_id):
            return entry
        kind, name = held.kind, held.key
        meta = decode(held.text, f'The {kind} "{name}"')
        declaration, form = self._declared.get(entry_id, (None, False))
        handlers = declaration.handlers if declaration else {}

        def invoke(callback: str, arguments: Any, call: Call) -> None:
            handler = handlers.get(callback)
            if handler and callback != "execute":
                handler(arguments, call)
            else:
                self.invoke(held, callback, name, arguments, call, _relaying(handler) if form else handler)

        if declaration:
            source: Source = "form" if form else "python"
            return Entry(kind, meta, invoke, not form, not form, "complete" in handlers, source)
        completes = kind != "tool" and ffi.has(held.callbacks, "complete")
        return Entry(kind, meta, invoke, held.input is not None, held.output is not None, completes)

    def invoke(
        self, held: Any, callback: str, name: str, arguments: Any, call: Call, handler: Handler | None = None
    ) -> None:
        """Have the loader run a callback. `handler` takes the call if the page has no answer to it."""
        number = next(self._numbers)
        controller = self._invoke(number, held, callback, name, encode(arguments, "The call"))
        self._calls[number] = call, name, handler, arguments

        def abort() -> None:
            if self._calls.pop(number, None):
                # The page's listeners run outside Python's stack.
                ffi.later(0, controller.abort)

        call.on_cancel(abort)

    def ended(self, number: int, kind: str, text: str | None = None) -> None:
        if not (running := self._calls.pop(number, None)):
            return
        call, name, handler, arguments = running
        if handler and kind == "unanswered":
            call.start(lambda: handler(arguments, call))
        else:
            call.finish(_outcome(kind, "undefined" if text is None else text, name, call.caller))

    def caller(self, number: int) -> Caller:
        """Give whoever made one of the loader's running calls."""
        return self._calls[number][0].caller if number in self._calls else Caller()


def _relaying(handler: Any) -> Handler:
    """A form answers as the browser would: with text, or with nothing if it navigates."""
    return lambda arguments, call: handler(arguments, call.child(StandardResult.of))
