"""Keeps the registry level with what the loader holds, and runs those entries' callbacks."""

import json
from itertools import count
from typing import Any

from ..core.call import Call, Caller
from ..core.catalogue import Declaration, Handler
from ..core.errors import AuthorError, Failure, InvalidArguments, LimitExceeded, NotFound
from ..core.limits import decode, encode
from ..core.registry import Entry, Registry, log
from ..core.results import Relayed, Words


def _outcome(kind: str, text: str, name: str) -> Any:
    """Read what the loader's `invoke` reports."""
    if kind == "input":
        return InvalidArguments(f'Invalid arguments for "{name}": {text}')
    if kind == "output":
        return AuthorError(f'Invalid result from "{name}": {text}')
    if kind == "thrown":
        return Failure(text)
    if kind == "unanswered":
        return NotFound(f"Unknown tool: {name}")
    try:
        return decode(text, f'The result of "{name}"') if kind == "json" else Words(text)
    except LimitExceeded as error:
        return Failure(str(error))


class Entries:
    def __init__(self, loader: Any, registry: Registry) -> None:
        self.loader = loader
        self._invoke = loader.invoke
        self._registry = registry
        self._by_id: dict[int, Entry] = {}
        self._declared: dict[int, tuple[Declaration, bool]] = {}
        self._ids: dict[Declaration, int] = {}
        self._calls: dict[int, tuple[Call, str, Handler | None, Any]] = {}
        self._numbers = count(1)

    def offer(self, declaration: Declaration, form: bool = False) -> None:
        """Register through the loader, so that the page and the context below see it too."""
        answer = self.loader.offer(declaration.kind, encode(declaration.meta, f'"{declaration.key}"'))
        if isinstance(answer, str):
            raise AuthorError(answer)
        self._declared[answer] = declaration, form
        self._ids[declaration] = answer

    def withdraw(self, declaration: Declaration) -> None:
        if entry_id := self._ids.pop(declaration, None):
            del self._declared[entry_id]
            self.loader.withdraw(entry_id)

    def withdraw_all(self) -> None:
        for declaration in list(self._ids):
            self.withdraw(declaration)

    def declared(self, entry_id: int) -> tuple[Declaration, bool] | None:
        """Give the declaration behind an entry, and whether it stands for a form."""
        return self._declared.get(entry_id)

    def sync(self, text: str) -> None:
        for entry_id, record in json.loads(text):
            if not record:
                if entry := self._by_id.pop(entry_id, None):
                    self._registry.remove(entry)
                continue
            try:
                self._by_id[entry_id] = self.entry(record)
            except LimitExceeded as error:
                log.warning("%s It stays off MCP.", error)
            else:
                self._registry.add(self._by_id[entry_id])

    def entry(self, record: list[Any]) -> Entry:
        """Give the entry for one of the loader's records, even if it has been removed."""
        entry_id, kind, text, parses_input, parses_output, completes = record
        if entry := self._by_id.get(entry_id):
            return entry
        meta = decode(text, f"The {kind} that begins {text[:60]}")
        declaration, form = self._declared.get(entry_id, (None, False))
        handlers = declaration.handlers if declaration else {}
        if declaration:
            parses_input = parses_output = not form
            completes = "complete" in handlers

        def invoke(callback: str, arguments: Any, call: Call) -> None:
            handler = handlers.get(callback)
            if handler and callback != "execute":
                handler(arguments, call)
            else:
                name = str(meta["uri" if kind == "resource" else "name"])
                self.invoke(
                    entry_id, callback, name, arguments, call, _relaying(handler) if form else handler
                )

        entry = Entry(kind, meta, invoke, parses_input, parses_output, completes)
        if declaration:
            entry.source = "form" if form else "python"
        return entry

    def invoke(
        self,
        entry_id: int,
        callback: str,
        name: str,
        arguments: Any,
        call: Call,
        handler: Handler | None = None,
    ) -> None:
        """Have the loader run a callback. `handler` takes the call if the page has no answer to it."""
        text = encode(arguments, "The call")
        number = next(self._numbers)
        self._calls[number] = call, name, handler, arguments

        def abort() -> None:
            if self._calls.pop(number, None):
                self.loader.abort(number)

        call.on_cancel(abort)
        self._invoke(number, entry_id, callback, name, text)

    def ended(self, number: int, text: str, kind: str) -> None:
        if not (running := self._calls.pop(number, None)):
            return
        call, name, handler, arguments = running
        if handler and kind == "unanswered":
            call.attempt(lambda: handler(arguments, call))
        else:
            call.finish(_outcome(kind, text, name))

    def caller(self, number: int) -> Caller:
        """Give whoever made one of the loader's running calls."""
        return self._calls[number][0].caller if number in self._calls else Caller()


def _relaying(handler: Any) -> Handler:
    """A form answers as the browser would: with text, or with nothing if it navigates."""
    return lambda arguments, call: handler(arguments, call.step(Relayed.of))
