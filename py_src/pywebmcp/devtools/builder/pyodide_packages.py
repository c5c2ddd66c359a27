"""Gets packages from Pyodide's distribution, or a mirror of it, and checks them against its lock file."""

import contextlib
import hashlib
import json
import zipfile
from dataclasses import dataclass, replace
from functools import cached_property
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import urlopen

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name, parse_wheel_filename

from .errors import BuildError
from .files import cache_folder, digest, write_tree
from .progress import report_progress
from .runtime import facts
from .wheels import Archive, Wheel

DEFAULT_URL = "https://cdn.jsdelivr.net/pyodide/v{version}/full/"
LOCK_FILE = "pyodide-lock.json"
TIMEOUT_SECONDS = 5
"""For connecting, and for each read."""
URL_PREFIXES = ("http://", "https://")


class UnreachableError(BuildError):
    """The distribution did not give a file."""


@dataclass(frozen=True)
class _Entry:
    location: str
    sha256: str
    depends: tuple[str, ...]
    is_shared_library: bool

    @property
    def filename(self) -> str:
        return PurePosixPath(self.location.replace("\\", "/")).name

    def matches(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == self.sha256


class PyodidePackages:
    """Reads nothing until a package is asked for. `mirror` is the value of `--pyodide-packages`."""

    def __init__(self, mirror: str | None = None) -> None:
        if mirror and not mirror.startswith(URL_PREFIXES) and not Path(mirror).is_dir():
            raise BuildError(f"--pyodide-packages {mirror} is neither a folder nor an http(s) URL.")
        self._mirror = mirror

    def find(self, name: str, allowed: SpecifierSet) -> Wheel | None:
        """Return the distribution's one version of a package, if it has the package and that version fits."""
        entry = self._entries.get(name)
        if entry is None or not entry.filename.endswith(".whl"):
            return None
        try:
            if not allowed.contains(parse_wheel_filename(entry.filename)[1], prereleases=True):
                return None
            wheel = Wheel.parse(entry.filename, self._download(entry).content)
            requires = self._requires(entry, wheel)
        except (ValueError, zipfile.BadZipFile) as error:
            raise BuildError(f"{entry.filename} in {self._base} is not a valid wheel: {error}") from None
        libraries = tuple(map(self._download, self._shared_libraries(entry, {})))
        return replace(wheel, requires=requires, shared_libraries=libraries, origin="Pyodide's distribution")

    def _requires(self, entry: _Entry, wheel: Wheel) -> tuple[str, ...]:
        """The lock file says what a package needs in a browser. Its wheel adds version ranges and extras."""
        names = [
            name
            for name in entry.depends
            if name not in self._entries or not self._entries[name].is_shared_library
        ]
        details = [
            str(each)
            for each in map(Requirement, wheel.requires)
            if canonicalize_name(each.name) in names or "extra" in str(each.marker)
        ]
        return (*details, *names)

    def _shared_libraries(self, entry: _Entry, seen: dict[str, _Entry]) -> list[_Entry]:
        """Return the libraries that an entry needs, each after those that it needs itself."""
        ordered = []
        for name in entry.depends:
            library = self._entries.get(name)
            if library and library.is_shared_library and name not in seen:
                seen[name] = library
                ordered += [*self._shared_libraries(library, seen), library]
        return ordered

    @cached_property
    def _base(self) -> str:
        return self._mirror or DEFAULT_URL.format(version=facts()["pyodide_version"])

    @cached_property
    def _entries(self) -> dict[str, _Entry]:
        pinned = facts()["pyodide_lock"]
        own = self._read(LOCK_FILE) if self._mirror else None
        try:
            lock = pinned if own is None else json.loads(own)
            abi = lock["info"]["abi_version"]
            entries: dict[str, _Entry] = {
                canonicalize_name(name): _Entry(
                    each["file_name"],
                    each["sha256"],
                    tuple(map(canonicalize_name, each.get("depends", ()))),
                    each.get("package_type") == "shared_library",
                )
                for name, each in lock["packages"].items()
            }
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise BuildError(
                f"{LOCK_FILE} in --pyodide-packages {self._base} is not a Pyodide lock file: {error!r}"
            ) from None
        if abi != pinned["info"]["abi_version"]:
            raise BuildError(
                f"--pyodide-packages {self._base} is for the ABI {abi}, but the bundle's Pyodide has "
                f"{pinned['info']['abi_version']}. Name a mirror for that ABI."
            )
        return entries

    def _download(self, entry: _Entry) -> Archive:
        # The cache only saves time: a copy that is damaged, or cannot be read or written, is done without.
        folder, name = cache_folder() / "pyodide-downloads", digest(entry.sha256.encode())
        with contextlib.suppress(OSError):
            if entry.matches(copy := (folder / name).read_bytes()):
                return Archive(entry.filename, copy)
        report_progress(f"Downloading {entry.filename} from {self._base}")
        content = self._read(entry.location)
        if content is None:
            raise self._unreachable(f"it has no {entry.filename}")
        if not entry.matches(content):
            raise BuildError(
                f"{entry.filename} from {self._base} does not have the SHA-256 hash that {LOCK_FILE} "
                "gives. Copy the file again, or name another mirror with --pyodide-packages."
            )
        with contextlib.suppress(OSError):
            write_tree(folder, {name: content})
        return Archive(entry.filename, content)

    def _read(self, location: str) -> bytes | None:
        """Return a file of the distribution, or `None` if it has no such file."""
        if not location.startswith(URL_PREFIXES):
            if not self._base.startswith(URL_PREFIXES):
                path = Path(self._base, location)
                return path.read_bytes() if path.is_file() else None
            location = f"{self._base.rstrip('/')}/{quote(location)}"
        try:
            with urlopen(location, timeout=TIMEOUT_SECONDS) as response:
                content: bytes = response.read()
        except (OSError, HTTPException, ValueError) as error:
            # Object stores answer 403 for a file that they do not have.
            if isinstance(error, HTTPError) and error.code in (HTTPStatus.NOT_FOUND, HTTPStatus.FORBIDDEN):
                return None
            raise self._unreachable(str(error)) from None
        return content

    def _unreachable(self, cause: str) -> UnreachableError:
        return UnreachableError(
            f"Pyodide's distribution at {self._base} could not be read ({cause}). "
            "Name a mirror of it with --pyodide-packages URL_OR_DIR."
        )
