"""The server's `Environment` in a real page."""

from collections.abc import Callable

import js
from pyodide.ffi import JsException

from ..core.catalogue import Registrar
from ..core.errors import AuthorError
from ..mcp.session import Server
from ..server.environment import FireEvent, ToolSource, Transport
from . import ffi, forms
from .adapters import choose_adapter
from .custom_transport import CustomTransport
from .live_objects import PageObjects


class BrowserEnvironment:
    later = staticmethod(ffi.later)
    search = staticmethod(ffi.search)

    def __init__(self, page: PageObjects, forms_registrar: Registrar) -> None:
        self.origin = js.origin
        self.hostname = js.location.hostname
        self._page = page
        self._forms_registrar = forms_registrar

    def external_tool_source(self) -> ToolSource:
        return choose_adapter(self._page)

    def watch_forms(self, fire_event: FireEvent) -> Callable[[], None]:
        helpers = self._page.formsToWatch()
        if helpers is None:
            return lambda: None
        return forms.watch(helpers, self._forms_registrar, fire_event)

    @property
    def has_custom_transport(self) -> bool:
        return self._page.transportFactory() is not None

    def open_custom_transport(self, server: Server) -> Transport:
        create = self._page.transportFactory()
        assert create is not None
        try:
            return CustomTransport(server, create())
        except (JsException, AttributeError) as error:
            raise AuthorError(f"transport.create gave no transport: {error}") from None
