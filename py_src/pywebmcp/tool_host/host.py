"""The tool host: one interpreter's tools files and declarations, offered to each page that connects."""

from collections.abc import Callable

from ..core import current
from ..core.catalogue import Declaration, catalogue
from ..protocol.messages import FromToolHost
from .connection import PageConnection
from .files import ToolsFiles
from .scripts import Downloads, Scripts


class ToolHost:
    """The catalogue's `Registrar`. Only in a shared worker does it have more than one page."""

    def __init__(self, downloads: Downloads, *, is_shared: bool = False) -> None:
        self._scripts = Scripts(downloads)
        self._files = ToolsFiles(self._scripts, self._send_files_status)
        self._is_shared = is_shared
        self._pages: list[PageConnection] = []
        catalogue.registrar = self
        catalogue.on_instructions_changed = self._send_instructions

    def connect(self, send: Callable[[FromToolHost], None]) -> PageConnection:
        """Return a page's connection. Call its `start` once its `receive` is listening."""
        page = PageConnection(send, self._files, self._scripts, self._pages.remove, is_shared=self._is_shared)
        self._pages.append(page)
        if not self._is_shared:
            current.set_only_page(page)
        return page

    def register(self, declaration: Declaration) -> None:
        for page in self._pages:
            page.provider.register(declaration)

    def unregister(self, declaration: Declaration) -> None:
        for page in self._pages:
            page.provider.unregister(declaration)

    def resource_updated(self, uri: str) -> None:
        for page in self._pages:
            page.provider.resource_updated(uri)

    def _send_files_status(self) -> None:
        for page in self._pages:
            page.send_files_status()

    def _send_instructions(self) -> None:
        for page in self._pages:
            page.send_instructions()
