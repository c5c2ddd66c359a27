"""Follows what each file declares and removes."""

import re
from collections.abc import Callable

from pywebmcp.core.catalogue import Catalogue, Declaration, Kind, catalogue
from pywebmcp.core.errors import AuthorError
from pywebmcp.core.limits import encode
from pywebmcp.protocol.provider import Provider

from ..messages import Declared, Removed

# loader/descriptors.js refuses other names, which a page then reports.
TOOL_NAME = re.compile(r"[\w.-]{1,128}", re.ASCII)


class Declarations:
    def __init__(self, require: Callable[[int], None]) -> None:
        self._require = require
        self._owners: dict[Declaration, int] = {}
        """The index of the earlier file that made each declaration."""
        self._before: dict[tuple[Kind, str], Declaration] = {}
        catalogue.registrar = Provider(lambda message: None)
        # A registrar cannot tell a removal, which needs the earlier file, from a replacement, which does not.
        vars(catalogue).update(add=self._add, remove=self._remove)

    def declared(self) -> list[Declared]:
        return [
            {"kind": each.kind, "key": each.key, "completes": "complete" in each.handlers, "json": text}
            for each in catalogue.declarations.values()
            if each not in self._owners and (text := encode(each.descriptor, each.key))
        ]

    def removed(self) -> list[Removed]:
        gone = [each for name, each in self._before.items() if catalogue.declarations.get(name) is not each]
        return [{"kind": each.kind, "key": each.key} for each in gone]

    def keep(self, index: int) -> None:
        self._before = dict(catalogue.declarations)
        self._owners = {each: self._owners.get(each, index) for each in self._before.values()}

    def undo(self) -> None:
        catalogue.declarations = dict(self._before)

    def _add(self, declaration: Declaration) -> None:
        if declaration.kind == "tool" and not TOOL_NAME.fullmatch(declaration.key):
            raise AuthorError(f'The tool "{declaration.key}" needs a name of 1 to 128 letters, digits or _.-')
        Catalogue.remove(catalogue, declaration.kind, declaration.key)
        Catalogue.add(catalogue, declaration)

    def _remove(self, kind: Kind, key: str) -> bool:
        if (declaration := catalogue.declarations.get((kind, key))) in self._owners:
            self._require(self._owners[declaration])
        return Catalogue.remove(catalogue, kind, key)
