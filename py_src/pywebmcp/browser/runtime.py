"""The implementation behind the stand-in: one registry and pipeline, and what is opened on them."""

import json
import logging
from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

import js
from pyodide.ffi import JsException, create_proxy

from ..core import options
from ..core.catalogue import Declaration, Kind, catalogue
from ..core.errors import AuthorError, LimitExceeded
from ..core.pipeline import Pipeline
from ..core.registry import Entry, Registry
from ..core.version import VERSION
from ..mcp.session import Server, Session
from . import below, events, ffi, forms, transports
from .entries import Entries
from .python import PagePython
from .readiness import when_ready
from .requests import Requests

log = logging.getLogger("pywebmcp.WebModelContext")

NAVIGATED = "The page navigated away before it could answer. The work may or may not have been done."
STOPPED = "cleanupWebModelContext() stopped the server before it could answer."


class Runtime:
    """Lives as long as the page. Initialising and cleaning up change only what is opened on it."""

    def __init__(self, loader: Any) -> None:
        self.loader = loader
        self.registry = Registry()
        self.pipeline = Pipeline(self.registry, ffi.search)
        self.entries = Entries(loader, self.registry)
        self.python = PagePython()
        self._requests = Requests(self)
        info = {"name": f"{js.location.hostname or 'localhost'}-webmcp", "version": VERSION}
        self._server = Server(self.pipeline, info, ffi.later)
        self._transports: dict[int, transports.Transport] = {}
        self._options: options.Options | None = None
        self._foreign: below.Foreign | None = None
        self._unwatch_forms: Callable[[], None] | None = None
        self._changed: set[Kind] = set()
        self._serving = False
        self.registry.on_change = self._changed.add
        self.pipeline.unlisted = partial(self.entries.invoke, None, "execute")
        waits = loader.waits
        self.pipeline.refresh = lambda then: when_ready(waits, partial(self._refresh, then))

    def attach(self) -> None:
        recorder = self.pipeline.recorder
        # What the loader can tell or ask.
        operations: dict[str, Callable[..., Any]] = {
            "initialize": self._initialize,
            "cleanup": self._cleanup,
            "pagehide": self._hidden,
            "sync": self._sync,
            "below": lambda: self._refresh(lambda: None),
            "message": self._hear,
            "request": self._requests.receive,
            "outcome": self.entries.ended,
            "progress": partial(self._report, "progress"),
            "log": partial(self._report, "log"),
            "capabilities": lambda call: ffi.to_js(self.entries.caller(call).capabilities()),
            "updated": self.resource_updated,
            "history": lambda: js.JSON.parse(recorder.history()),
            "forget": recorder.forget,
        }
        # This proxy belongs to the loader, for the life of the page.
        self.loader.link.receive = create_proxy(
            lambda operation, *given: operations[operation](*map(ffi.unpack, given))
        )
        self.loader.link.state = "starting"
        recorder.mocks = self.loader.mocks
        self.loader.sync()
        self._initialize()
        # In a later task, so that tools declared just after `install()` are in the first list.
        ffi.spawn(self._start())

    def sessions(self) -> list[Session]:
        return [transport.session for transport in self._transports.values()]

    async def _start(self) -> None:
        await self.python.run_files(ffi.from_js(self.loader.attributes).get("python", ""))
        self._serving = True
        self._open_transports()
        self._refresh(self.loader.serve)

    def _refresh(self, then: Callable[[], None]) -> None:
        if self._foreign:
            self._foreign.refresh(then)
        else:
            then()

    def _initialize(self) -> None:
        page = self.loader.page
        if not ffi.member(page, "life"):
            return
        self._options = options.read(*json.loads(page.options.text))
        for warning in self._options.warnings:
            log.warning("%s", warning)
        for error in self._options.errors:
            log.error("%s. No transport starts.", error)
        for refusal in catalogue.connect(self):
            log.error("%s", refusal)
        if ffi.member(page, "wrapper") is None:
            log.debug("Another runtime serves this page, and is given the Python tools")
            return
        self._foreign = below.Foreign(below.choose(self.loader), self.registry.owns, self._show_foreign)
        if self.loader.core() is not None:
            offer = partial(self.entries.offer, form=True)
            registrar: Any = SimpleNamespace(register=offer, unregister=self.unregister)
            self._unwatch_forms = forms.watch(self.loader, registrar, partial(events.fire, self.loader))
        log.debug("Initialised")
        if self._serving:
            self._open_transports()
            self._foreign.refresh()

    def _open_transports(self) -> None:
        if self._options and self._foreign:
            self._transports = transports.open_all(self._server, self._options, self.loader)

    def _cleanup(self) -> None:
        closing, self._transports = self._transports, {}
        for transport in closing.values():
            transport.close(STOPPED)
        if self._unwatch_forms:
            self._unwatch_forms()
        if self._foreign:
            self._foreign.closed = True
        catalogue.registrar = self._options = self._foreign = self._unwatch_forms = None
        self.entries.withdraw_all()
        self.registry.set_external([])
        self.pipeline.recorder.forget()
        log.debug("Cleaned up")

    def _hidden(self) -> None:
        for transport in list(self._transports.values()):
            transport.interrupt(NAVIGATED)
        self._requests.interrupt(NAVIGATED)

    def _hear(self, number: int, text: str, origin: str) -> None:
        if isinstance(transport := self._transports.get(number), transports.WindowTransport):
            transport.hear(text, origin)

    def _report(self, method: str, call: int, report: Any) -> None:
        try:
            getattr(self.entries.caller(call), method)(*[*ffi.from_js(report), None, None, None][:3])
        except (AuthorError, LimitExceeded, JsException) as error:
            log.warning("%s", error)

    def _sync(self, changed: Any) -> None:
        self.entries.sync(changed)
        self._announce()

    def _show_foreign(self, entries: list[Entry]) -> None:
        if self.registry.set_external(entries):
            self.loader.page.foreign = ffi.to_js([entry.descriptor for entry in entries])
            self.loader.toolsChanged()
            self._announce()

    def _announce(self) -> None:
        while self._changed:
            kind = self._changed.pop()
            for session in self.sessions():
                session.subscriptions.list_changed(kind)

    # The catalogue's registrar.

    def register(self, declaration: Declaration) -> None:
        self.entries.offer(declaration)

    def unregister(self, declaration: Declaration) -> None:
        self.entries.withdraw(declaration)

    def resource_updated(self, uri: str) -> None:
        for session in self.sessions():
            session.subscriptions.resource_updated(uri)
