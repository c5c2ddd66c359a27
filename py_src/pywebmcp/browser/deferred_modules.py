"""The part of the standard library that a page downloads only when its code imports some of it."""

import json
import re
import sys
import zlib
from io import BytesIO
from pathlib import Path

import js
from pyodide.ffi import JsException

_IMPORTED = re.compile(r"\bfrom\s+([\w.]+)\s+import\b|\bimport\s+([\w., ]+)")

_missing: set[str] = set()
"""The modules whose files have not arrived."""


class _Finder:
    """Downloads the files for an import that nothing foresaw. An import cannot await, so this blocks."""

    def __init__(self, url: str, library: str) -> None:
        self._url = url
        self._library = Path(library)

    def find_spec(self, name: str, *_: object) -> None:
        """Leave the finding to Python's own finders, which come later."""
        if name not in _missing:
            return
        try:
            archive = BytesIO(zlib.decompress(self._download(), wbits=31))
        except (JsException, OSError, zlib.error) as error:
            raise ImportError(f"Could not load {self._url}, which has {name}: {error}", name=name) from None
        # loader/boot/archives.js describes the format.
        for path, size in json.loads(archive.readline()):
            (self._library / path).parent.mkdir(parents=True, exist_ok=True)
            (self._library / path).write_bytes(archive.read(size))
        sys.path_importer_cache.clear()
        mark_arrived()

    def _download(self) -> bytes:
        request = js.XMLHttpRequest.new()
        request.open("GET", self._url, False)
        # A page's synchronous request gives only text. In this charset, the low bytes are the data.
        request.overrideMimeType("text/plain; charset=x-user-defined")
        request.send()
        if request.status != 200:
            raise OSError(f"the server answered {request.status}")
        text: str = request.responseText
        return text.encode("utf-16-le")[::2]


def install(names: str, url: str, library: str) -> None:
    """Take the modules' names, separated by spaces, their archive's address, and the folder for it."""
    _missing.update(names.split())
    sys.meta_path.insert(0, _Finder(url, library))


def are_imported_by(source: str) -> bool:
    names = " ".join(package or modules for package, modules in _IMPORTED.findall(source))
    return not _missing.isdisjoint(names.replace(",", " ").split())


def mark_arrived() -> None:
    _missing.clear()
