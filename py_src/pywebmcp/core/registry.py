"""All that the server lists: a replica of the loader's registrations, and the external tools."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from ..schema import schemas
from ..schema.patterns import Search
from .call import Call, Callback, Json
from .catalogue import Kind
from .errors import AuthorError
from .templates import Template

log = logging.getLogger("pywebmcp.WebModelContext")

Source = Literal["page", "python", "form", "backend", "external"]
"""An external tool was registered with the wrapped context or in a frame, and not through the loader."""
Invoke = Callable[[Callback, Any, Call], None]
"""Takes a callback's name and its arguments, and finishes the call with what the callback returns."""


@dataclass(eq=False)
class Entry:
    """One registration. What derives from its descriptor is computed once, when it is first needed."""

    kind: Kind
    descriptor: Json
    invoke: Invoke
    parses_input: bool = False
    """It has a parser of its own, Zod's or pydantic's, which knows more than its JSON Schema does."""
    parses_output: bool = False
    completes: bool = False
    source: Source = "page"
    listings: dict[bool, Json] = field(default_factory=dict)
    """Its entry in MCP's list, by whether the revision is 2026-07-28 or later."""
    repairs: dict[str, list[schemas.Repair]] = field(default_factory=dict)
    """What was rewritten in the schemas that have been read so far, by the descriptor's member."""
    _validators: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def key(self) -> str:
        return str(self.descriptor["uri" if self.kind == "resource" else "name"])

    @cached_property
    def template(self) -> Template | None:
        template = Template(self.key)
        return template if template.has_variables else None

    @cached_property
    def input_schema(self) -> Json | AuthorError:
        """The schema of the arguments, or what is wrong with it."""
        member = "argsSchema" if self.kind == "prompt" else "inputSchema"
        try:
            return schemas.as_object(self._upgraded(member, {}))
        except schemas.UnusableSchema as error:
            problem = f'The {self.kind} "{self.key}" has an unusable {member}: {error}.'
            log.warning("%s It is not listed to MCP clients.", problem)
            return AuthorError(problem)

    @cached_property
    def output_schema(self) -> Json | None:
        schema = self._upgraded("outputSchema", None)
        try:
            if schema is None or schemas.describes_object(schema if isinstance(schema, dict) else {}):
                return None if schema is None else schemas.as_object(schema)
            schemas.check(schema)
        except schemas.UnusableSchema as error:
            log.warning('The tool "%s" is listed without its outputSchema: %s.', self.key, error)
            return None
        return dict(schema)

    def _upgraded(self, member: str, default: Json | None) -> Any:
        given = self.descriptor.get(member, default)
        if not schemas.needs_upgrade(given):
            return given
        from ..schema.upgrade import upgrade  # Most pages never need it.

        schema, repairs = upgrade(given, is_output=member == "outputSchema")
        if repairs:
            self.repairs[member] = repairs
        return schema

    @property
    def wraps_output(self) -> bool:
        """Whether its structured output is not an object, and so travels as `{"result": …}`."""
        return self.output_schema is not None and self.output_schema.get("type") != "object"

    def validation_errors(self, side: str, schema: Json, value: Any, search: Search) -> str:
        """Say how a value breaks one of the entry's schemas. `side` is "arguments" or "result"."""
        if side not in self._validators:
            # jsonschema is slow to import, and many calls need none.
            from ..schema.validator import Validator

            self._validators[side] = Validator(schema, search)
        try:
            return str(self._validators[side].validation_errors(value, side))
        except schemas.UnusableSchema as error:
            raise AuthorError(f'The schema for the {side} of "{self.key}" is unusable: {error}.') from None


class Registry:
    def __init__(self, on_change: Callable[[Kind], None] = lambda kind: None) -> None:
        self._on_change = on_change
        self._own: dict[Kind, dict[str, Entry]] = {"tool": {}, "resource": {}, "prompt": {}}
        self._external: dict[str, Entry] = {}

    def add(self, entry: Entry) -> None:
        entries = self._own[entry.kind]
        entries.pop(entry.key, None)
        entries[entry.key] = entry
        log.debug('Registered the %s "%s"', entry.kind, entry.key)
        self._on_change(entry.kind)

    def remove(self, entry: Entry) -> None:
        if self._own[entry.kind].get(entry.key) is entry:
            del self._own[entry.kind][entry.key]
            log.debug('Removed the %s "%s"', entry.kind, entry.key)
            self._on_change(entry.kind)

    def is_registered(self, name: str) -> bool:
        return name in self._own["tool"]

    def set_external(self, entries: list[Entry]) -> bool:
        """Replace the external tools, and say whether their list changed."""
        changed = [entry.descriptor for entry in entries] != [
            entry.descriptor for entry in self._external.values()
        ]
        if changed:
            self._external = {entry.key: entry for entry in entries}
            self._on_change("tool")
        return changed

    def get(self, kind: Kind, key: str) -> Entry | None:
        return self._own[kind].get(key) or (self._external.get(key) if kind == "tool" else None)

    def entries(self, kind: Kind) -> list[Entry]:
        own = self._own[kind]
        external = (
            [entry for key, entry in self._external.items() if key not in own] if kind == "tool" else []
        )
        return [*own.values(), *external]

    def resolve(self, uri: str) -> tuple[Entry, dict[str, str]] | None:
        """Find the resource at a URI: the one registered there, or else the first template that fits."""
        if (entry := self.get("resource", uri)) and not entry.template:
            return entry, {}
        for entry in self._own["resource"].values():
            if entry.template and (params := entry.template.match(uri)) is not None:
                return entry, params
        return None
