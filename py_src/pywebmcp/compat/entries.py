"""What a server holds, and FastMCP's rules for which of it is served: visibility and versions."""

import re
from collections.abc import Awaitable, Callable, Collection, Iterable
from dataclasses import dataclass

from ..authoring.function import Function
from ..core.call import Json
from ..core.catalogue import Declaration, Kind
from ..core.errors import AuthorError
from .content import ResourceResult

Key = tuple[Kind, str]
Reader = Callable[[Json], Awaitable[ResourceResult]]


@dataclass(frozen=True)
class Entry:
    declaration: Declaration
    function: Function
    tags: frozenset[str]
    version: str | None
    read: Reader | None
    """Reads a resource for `ctx.read_resource`, given its template's values."""

    @property
    def key(self) -> Key:
        return self.declaration.kind, self.declaration.key

    @property
    def component_type(self) -> str:
        kind, key = self.key
        return "template" if kind == "resource" and "{" in key else kind


@dataclass(frozen=True, kw_only=True)
class Selector:
    """The arguments of `enable` and `disable`. An entry must meet all that are given."""

    names: Collection[str] | None = None
    keys: Collection[str] | None = None
    tags: Collection[str] | None = None
    components: Collection[str] | None = None

    def matches(self, entry: Entry) -> bool:
        declaration = entry.declaration
        criteria = (
            (self.names, {declaration.key, declaration.descriptor["name"]}),
            (self.keys, {f"{entry.component_type}:{declaration.key}@{entry.version or ''}"}),
            (self.tags or None, entry.tags),
            (self.components or None, {entry.component_type}),
        )
        met = [any(each in wanted for each in own) for wanted, own in criteria if wanted is not None]
        return bool(met) and all(met)


def highest_versions(entries: Iterable[Entry]) -> dict[Key, Entry]:
    """Return one entry for each name. Of those with equal versions, the first wins."""
    chosen: dict[Key, Entry] = {}
    for entry in entries:
        earlier = chosen.setdefault(entry.key, entry)
        if entry.version != earlier.version and _version_order(entry) > _version_order(earlier):
            chosen[entry.key] = entry
    return chosen


def _version_order(entry: Entry) -> list[int]:
    if entry.version is None:
        return []
    if not re.fullmatch(r"v?\d+(\.\d+)*", entry.version):
        kind, key = entry.key
        raise AuthorError(
            f"The {kind} '{key}' has several versions, and a page cannot order version={entry.version!r}. "
            'Use numbers and dots, such as "2.1".'
        )
    return [int(part) for part in entry.version.removeprefix("v").split(".")]
