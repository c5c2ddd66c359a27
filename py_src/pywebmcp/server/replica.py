"""Keeps the registry a replica of the loader's registrations."""

import logging
from functools import partial

from ..core.errors import LimitExceeded
from ..core.limits import decode
from ..core.registry import Entry, Registry
from ..protocol.messages import RegistrationInfo, RegistrationsChanged
from .invocations import Invocations

log = logging.getLogger("pywebmcp.WebModelContext")


class Replica:
    def __init__(self, registry: Registry, invocations: Invocations) -> None:
        self._registry = registry
        self._invocations = invocations
        self._entries: dict[int, Entry] = {}

    def apply(self, changes: RegistrationsChanged) -> None:
        for registration_id in changes["removed"]:
            if entry := self._entries.pop(registration_id, None):
                self._registry.remove(entry)
        for registration in changes["added"]:
            try:
                entry = self._entries[registration["id"]] = self._create_entry(registration)
            except LimitExceeded as error:
                log.warning("%s It is not listed to MCP clients.", error)
            else:
                self._registry.add(entry)

    def entry_for(self, registration: RegistrationInfo) -> Entry:
        """Return the entry that a request of the page is bound to, even if it has been removed since."""
        return self._entries.get(registration["id"]) or self._create_entry(registration)

    def _create_entry(self, registration: RegistrationInfo) -> Entry:
        kind, key = registration["kind"], registration["key"]
        descriptor = decode(registration["descriptor"], f'The {kind} "{key}"')
        invoke = partial(
            self._invocations.invoke,
            registration["id"],
            key,
            is_python=registration["source"] == "python",
        )
        return Entry(
            kind,
            descriptor,
            invoke,
            parses_input=registration["parsesInput"],
            parses_output=registration["parsesOutput"],
            completes=registration["completes"],
            source=registration["source"],
        )
