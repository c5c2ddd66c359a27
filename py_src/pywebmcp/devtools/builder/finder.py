"""Lists a package's wheels, best first: stable ones from pip's index, Pyodide's, and then pre-releases."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from packaging.specifiers import SpecifierSet

from .errors import BuildError
from .own_packages import publish
from .progress import report_progress
from .pyodide_packages import PyodidePackages, UnreachableError
from .target import PLATFORM, download_wheels
from .wheels import Wheel

MAX_VERSIONS = 15
"""How far back the search goes for one package. Each step is a download."""


class Finder:
    """Remembers pip's answers, so that backtracking and the demo's later builds do not ask again."""

    def __init__(self, mirror: str | None = None) -> None:
        self._distribution = PyodidePackages(mirror)
        self._answers: dict[str, list[tuple[SpecifierSet, Wheel | None]]] = {}
        self._pip_errors: dict[str, str] = {}
        self._by_url: dict[str, Wheel] = {}
        self.unreachable: dict[str, UnreachableError] = {}
        """Why the distribution did not give a package, by the package's name."""

    def forget_failures(self) -> None:
        self.unreachable.clear()
        for answers in self._answers.values():
            answers[:] = [(allowed, wheel) for allowed, wheel in answers if wheel]

    def wheels(self, name: str, allowed: SpecifierSet) -> Iterator[Wheel]:
        from_index = self._from_index(name, allowed)
        prereleases = []
        for wheel in from_index:
            # pip gives a pre-release that was not asked for only when no stable version is left.
            if wheel.version.is_prerelease and not allowed.prereleases:
                prereleases.append(wheel)
                break
            yield wheel
        if name not in self.unreachable:
            try:
                if distributed := self._distribution.find(name, allowed):
                    yield distributed
            except UnreachableError as error:
                self.unreachable[name] = error
        yield from prereleases
        yield from from_index

    def at_url(self, url: str, required_by: str) -> Wheel:
        if url not in self._by_url:
            wheel = self._download(url, url)
            if wheel is None:
                raise self.not_found(url, "", required_by)
            if url.startswith("file:"):
                self._by_url[url] = publish(replace(wheel, origin=url, is_from_file_url=True))
            else:
                self._by_url[url] = replace(wheel, origin="its URL")
        return self._by_url[url]

    def not_found(self, name: str, allowed: SpecifierSet | str, required_by: str) -> BuildError:
        advice = self.unreachable.get(name) or (
            f"Check the name and version: it must be pure Python, or built for {PLATFORM}. "
            "A tool that needs a database belongs in a backend: see data-webmcp-backend."
        )
        return BuildError(
            f"{required_by} needs {name}{allowed}, and pip found no wheel of it for the browser. "
            f"{advice}{self._pip_errors.get(name, '')}"
        )

    def _from_index(self, name: str, allowed: SpecifierSet) -> Iterator[Wheel]:
        for _ in range(MAX_VERSIONS):
            wheel = self._newest(name, allowed)
            if wheel is None:
                return
            yield wheel
            allowed &= f"!={wheel.version}"

    def _newest(self, name: str, allowed: SpecifierSet) -> Wheel | None:
        answers = self._answers.setdefault(name, [])
        for asked, wheel in answers:
            # The answer for a wider range also holds for this one, if it is inside it.
            if set(asked) <= set(allowed) and (
                not wheel or allowed.contains(wheel.version, prereleases=True)
            ):
                return wheel
        wheel = self._download(name, f"{name}{allowed}")
        answers.append((allowed, wheel))
        return wheel

    def _download(self, name: str, wanted: str) -> Wheel | None:
        report_progress(f"Downloading {wanted}")
        with tempfile.TemporaryDirectory() as folder:
            try:
                download_wheels([wanted], Path(folder), "")
            except BuildError as error:
                self._pip_errors[name] = str(error)
            return next(map(Wheel.read, Path(folder).glob("*.whl")), None)
