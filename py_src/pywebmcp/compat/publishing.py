"""Decides which servers the page serves, and keeps the catalogue equal to what they hold."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Iterable
from types import ModuleType
from typing import Self

from ..authoring import instructions, modules
from ..core.catalogue import Declaration, catalogue
from ..core.errors import AuthorError
from .entries import Entry, Key, highest_versions

_STANDARD_NAMES = ("mcp", "server", "app")
"""The variables that `mcp run` and `fastmcp run` look for, in their order."""

_log = logging.getLogger("pywebmcp")


class Publisher(ABC):
    """A server publishes nothing until it is chosen, since a later line may disable or mount its tools."""

    def __init__(self, name: str, text: str | None) -> None:
        self.name, self.instructions = name, text
        self._parents: list[Self] = []
        self._is_served = False
        self._published: dict[Key, Declaration] = {}
        modules.at_end(self._serve_if_chosen)

    @abstractmethod
    def _visible(self) -> Iterable[Entry]:
        """Return what is not disabled, in every version, and with what mounted servers hold."""

    @abstractmethod
    def _as_served(self, entry: Entry) -> Declaration:
        """Return its declaration, with the handlers that come from the served server."""

    def _resolved(self) -> dict[Key, Entry]:
        return highest_versions(self._visible())

    def _served_through(self) -> list[Self]:
        """Return the servers from the served one down to this one, or none if clients cannot reach it."""
        above = [server for parent in self._parents for server in parent._served_through()]
        return [*above, self] if above or self._is_served else []

    def _serve_if_chosen(self, module: ModuleType) -> None:
        """Run after the last line of the source that made this server."""
        servers = {name: value for name, value in vars(module).items() if issubclass(type(value), Publisher)}
        if standard := next((name for name in _STANDARD_NAMES if name in servers), None):
            servers[standard]._start_serving()
        elif not self._parents and not any(each._is_served for each in (self, *servers.values())):
            unmounted = {server: name for name, server in servers.items() if not server._parents}
            if self not in unmounted:
                _log.warning("The server '%s' is not served. To serve it, assign it to `mcp`.", self.name)
            elif len(unmounted) > 1:
                names = ", ".join(unmounted.values())
                raise AuthorError(f"It has several servers: {names}. Assign the one to serve to `mcp`.")
            else:
                self._start_serving()

    def _start_serving(self) -> None:
        if not self._is_served:
            self._is_served = True
            modules.on_failure(lambda: setattr(self, "_is_served", False))
            if self.instructions:
                instructions.add(self.instructions)
            self._publish()

    def _mount_in(self, parent: Self) -> None:
        """A server that an earlier file served is from now on served only through its parent."""
        if self._is_served and self.instructions in catalogue.instructions:
            catalogue.remove_instructions(self.instructions)
        self._is_served = False
        self._parents.append(parent)
        # While it was served, its names replaced equal ones of the parent.
        for key in self._published:
            if parent._published.get(key) is not catalogue.declarations.get(key):
                parent._published.pop(key, None)
        self._publish()

    def _publish(self) -> None:
        """Bring the catalogue up to date after any change."""
        wanted = self._resolved() if self._is_served else {}
        for key in self._published.keys() - wanted.keys():
            if self._published.pop(key) is catalogue.declarations.get(key):
                catalogue.remove(*key)
        for key, entry in wanted.items():
            # A mounted server's declaration is renamed anew each time, but keeps its handlers.
            earlier = self._published.get(key)
            if not (earlier and entry.declaration.handlers.items() <= earlier.handlers.items()):
                self._published[key] = self._as_served(entry)
                with modules.skip_if_refused():
                    modules.declare(self._published[key])
        for parent in self._parents:
            parent._publish()
