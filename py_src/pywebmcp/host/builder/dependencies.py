"""Finds the wheels that tools files ask for in their PEP 723 blocks, and their dependencies.

pip picks each wheel. It cannot follow the dependencies too: it would evaluate their markers for this machine.
"""

import tempfile
import zipfile
from dataclasses import dataclass
from email import message_from_bytes
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name, parse_wheel_filename
from packaging.version import Version

from pywebmcp.authoring import sources
from pywebmcp.core.errors import AuthorError

from .errors import BuildError
from .toolchain import PLATFORM, PYTHON_VERSION, download_wheels, pinned_wheels, report_progress

BROWSER_ENVIRONMENT = {
    "implementation_name": "cpython",
    "implementation_version": PYTHON_VERSION,
    "os_name": "posix",
    "platform_machine": "wasm32",
    "platform_python_implementation": "CPython",
    "platform_release": "",
    "platform_system": "Emscripten",
    "platform_version": "",
    "python_full_version": PYTHON_VERSION,
    "python_version": PYTHON_VERSION.rpartition(".")[0],
    "sys_platform": "emscripten",
}
PROVIDED_BY_RUNTIME = ("pywebmcp", "rpds-py")


@dataclass(frozen=True)
class Wheel:
    filename: str
    version: Version
    requires: tuple[str, ...]
    content: bytes

    @classmethod
    def read(cls, path: Path) -> "Wheel":
        with zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if name.endswith(".dist-info/METADATA")]
            # Any deeper ones belong to vendored packages.
            metadata = archive.read(min(names, key=lambda name: name.count("/")))
        requires = message_from_bytes(metadata).get_all("Requires-Dist", [])
        return cls(path.name, parse_wheel_filename(path.name)[1], tuple(requires), path.read_bytes())


def resolve(tools: list[Path]) -> dict[str, list[Wheel]]:
    """Return the wheels to install for each requirement, by its text. Pinned wheels are left out."""
    requested = {text: path for path in tools for text in _requirements(path)}
    resolver = _Resolver()
    while True:
        try:
            return {text: resolver.wheels_for(text, str(path)) for text, path in requested.items()}
        except _RestartResolution:
            continue


def _requirements(path: Path) -> list[str]:
    if not path.is_file():
        raise BuildError(f"{path} is not a file. --tools takes the Python files in data-webmcp-python.")
    try:
        return sources.requirements(sources.decode(path.read_bytes(), str(path)), str(path))
    except AuthorError as error:
        raise BuildError(str(error)) from None


class _RestartResolution(Exception):
    """A wheel that was already chosen does not fit a later requirement, so the search starts over."""


class _Resolver:
    """Keeps one version of each package, the newest that satisfies every requirement seen so far."""

    def __init__(self) -> None:
        self.pinned = {parse_wheel_filename(path.name)[0]: Wheel.read(path) for path in pinned_wheels()}
        self.chosen = dict(self.pinned)
        self.ranges: dict[str, SpecifierSet] = {}

    def wheels_for(self, text: str, required_by: str) -> list[Wheel]:
        found: dict[str, Wheel] = {}
        seen = set()
        pending = [(text, "", required_by)]
        while pending:
            text, extra, required_by = pending.pop()
            try:
                requirement = Requirement(text)
            except InvalidRequirement:
                raise BuildError(
                    f'{required_by} asks for "{text}", which is not like "humanize>=4".'
                ) from None
            name = canonicalize_name(requirement.name)
            marker = requirement.marker
            if name in PROVIDED_BY_RUNTIME or (
                marker and not marker.evaluate({**BROWSER_ENVIRONMENT, "extra": extra})
            ):
                continue
            wheel = self._choose(requirement, required_by)
            if name not in self.pinned:
                found[name] = wheel
            for extra in ("", *sorted(requirement.extras)):
                if (name, extra) not in seen:
                    seen.add((name, extra))
                    pending += [(each, extra, f"{name}, for {required_by},") for each in wheel.requires]
        return list(found.values())

    def _choose(self, requirement: Requirement, required_by: str) -> Wheel:
        name = canonicalize_name(requirement.name)
        allowed = self.ranges[name] = self.ranges.get(name, SpecifierSet()) & requirement.specifier
        earlier = self.chosen.get(name)
        if earlier and allowed.contains(earlier.version, prereleases=True):
            return earlier
        if name in self.pinned:
            raise BuildError(
                f"{required_by} needs {name}{requirement.specifier}, but the bundle holds "
                f"{name} {self.pinned[name].version}. Allow that version, or do without the package."
            )
        wheel = self.chosen[name] = _download(requirement.url or f"{name}{allowed}", required_by)
        if not allowed.contains(wheel.version, prereleases=True):
            raise BuildError(
                f"{required_by} needs {requirement.url}, but {name}{allowed} is asked for elsewhere."
            )
        if earlier:
            raise _RestartResolution
        return wheel


def _download(wanted: str, required_by: str) -> Wheel:
    report_progress(f"Downloading {wanted}")
    failure = (
        f"{required_by} needs {wanted}, and pip found no wheel of it for the browser. "
        f"Check the name and version: it must be pure Python, or built for {PLATFORM}."
    )
    with tempfile.TemporaryDirectory() as folder:
        download_wheels([wanted], Path(folder), failure)
        for path in Path(folder).glob("*.whl"):
            return Wheel.read(path)
    raise BuildError(failure)
