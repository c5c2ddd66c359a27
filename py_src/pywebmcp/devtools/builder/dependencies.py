"""Chooses one version of each package that tools files and own packages need, with resolvelib.

pip picks each wheel. It cannot follow the dependencies too: it would evaluate their markers for this machine.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from resolvelib import AbstractProvider, BaseReporter, ResolutionImpossible, ResolutionTooDeep, Resolver

from pywebmcp.authoring import sources
from pywebmcp.core.errors import AuthorError
from pywebmcp.tool_host.packages import PROVIDED_BY_BUNDLE

from .errors import BuildError
from .finder import Finder
from .own_packages import UNVERSIONED
from .progress import report_progress
from .project_settings import BROWSER_ENVIRONMENT, check_requires_python, other_sources
from .runtime import pinned_packages
from .wheels import Wheel

OWN_PACKAGES = "--package"
"""The key in `resolve`'s result for what every file can import. No requirement has this text."""
MAX_ROUNDS = 2000

Key = tuple[str, str]
"""A package's name, and one of its extras or "". The resolver treats each extra as a package."""


@dataclass(frozen=True)
class _Need:
    key: Key
    allowed: SpecifierSet
    required_by: str
    wheel: Wheel | None = None
    """The only wheel that will do: one named by its URL, or the one that an extra belongs to."""
    url: str | None = None


@dataclass(frozen=True)
class _Candidate:
    key: Key
    wheel: Wheel
    required_by: str


def resolve(
    tools: list[Path], own_packages: Sequence[Wheel] = (), finder: Finder | None = None
) -> dict[str, list[Wheel]]:
    """Return the wheels to install for each requirement and each package's name, without the pinned ones."""
    scripts = {path: _read_script(path) for path in tools}
    elsewhere = {name: place for own in own_packages for name, place in own.other_sources.items()}
    for _, script_sources in scripts.values():
        elsewhere |= script_sources
    provider = _Provider(finder or Finder(), own_packages, elsewhere)
    requested = {
        text: provider.parse(text, "", str(path)) for path, (texts, _) in scripts.items() for text in texts
    }
    if own_packages:
        requested[OWN_PACKAGES] = [_Need((own.name, ""), SpecifierSet(), own.origin) for own in own_packages]
    roots = [need for needs in requested.values() for need in needs]
    try:
        result = Resolver(provider, BaseReporter()).resolve(roots, max_rounds=MAX_ROUNDS)
    except ResolutionImpossible as error:
        raise provider.explain([cause.requirement for cause in error.causes]) from None
    except ResolutionTooDeep:
        raise BuildError("The search for versions that fit together took too long. Pin some.") from None

    for (name, extra), candidate in result.mapping.items():
        if not extra:
            provider.warn_of_prerelease(candidate.wheel, result.criteria[name, ""].iter_requirement())

    def wheels_for(needs: list[_Need], seen: set[Key]) -> Iterator[Wheel]:
        for need in needs:
            if need.key not in seen:
                seen.add(need.key)
                candidate = result.mapping[need.key]
                yield from wheels_for(provider.get_dependencies(candidate), seen)
                name, extra = need.key
                if not extra and name not in provider.pinned:
                    yield candidate.wheel

    # With these, a page finds a package that it asks for in other words, or that is only a dependency.
    for name, extra in result.mapping:
        if not extra and name not in provider.pinned:
            requested.setdefault(name, [_Need((name, ""), SpecifierSet(), "")])
    return {text: list(wheels_for(needs, set())) for text, needs in requested.items()}


def _read_script(path: Path) -> tuple[list[str], dict[str, str]]:
    """Return a tools file's requirements, and its `other_sources`."""
    if not path.is_file():
        raise BuildError(
            f"{path} is not a file. --tools takes the Python files in data-webmcp-python, "
            "by their paths from the current folder."
        )
    try:
        source = sources.decode(path.read_bytes(), str(path))
        settings = sources.script_metadata(source, str(path))
    except AuthorError as error:
        raise BuildError(str(error)) from None
    check_requires_python(settings.get("requires-python"), str(path))
    return sources.requirements(source, str(path)), other_sources(settings, path)


class _Provider(AbstractProvider[_Need, _Candidate, Key]):
    def __init__(self, finder: Finder, own_packages: Sequence[Wheel], elsewhere: Mapping[str, str]) -> None:
        self._finder = finder
        self.pinned = {wheel.name: wheel for wheel in pinned_packages()}
        self._fixed = self.pinned | {wheel.name: wheel for wheel in own_packages}
        self._elsewhere = {
            name: elsewhere[name] for name in elsewhere.keys() - {own.name for own in own_packages}
        }

    def parse(self, text: str, extra: str, required_by: str) -> list[_Need]:
        """Return what a requirement asks for in a browser: the package, and each of its extras."""
        try:
            requirement = Requirement(text)
        except InvalidRequirement:
            raise BuildError(f'{required_by} asks for "{text}", which is not like "humanize>=4".') from None
        name = canonicalize_name(requirement.name)
        marker = requirement.marker
        if name in PROVIDED_BY_BUNDLE or (
            marker and not marker.evaluate({**BROWSER_ENVIRONMENT, "extra": extra})
        ):
            return []
        if name in self._elsewhere:
            raise BuildError(
                f"{required_by} needs {name}, which {self._elsewhere[name]} takes from a source that "
                "the build does not read. pip's index may have another package of that name. "
                "Give its folder or its wheel to --package."
            )
        url = None if name in self._fixed else requirement.url
        wheel = self._finder.at_url(url, required_by) if url else None
        extras = ["", *sorted(requirement.extras)]
        return [_Need((name, each), requirement.specifier, required_by, wheel, url) for each in extras]

    def identify(self, requirement_or_candidate: _Need | _Candidate) -> Key:
        return requirement_or_candidate.key

    def get_preference(self, identifier: Key, *args: object, **kwargs: object) -> Key:
        # An extra goes before the package itself, whose version it decides.
        name, extra = identifier
        return "" if extra else name, name

    def find_matches(
        self,
        identifier: Key,
        requirements: Mapping[Key, Iterator[_Need]],
        incompatibilities: Mapping[Key, Iterator[_Candidate]],
    ) -> Callable[[], Iterator[_Candidate]]:
        name, extra = identifier
        needs = [*requirements[identifier], *(requirements.get((name, ""), ()) if extra else ())]
        refused = [candidate.wheel for candidate in incompatibilities[identifier]]
        required_by = needs[0].required_by

        def matches() -> Iterator[_Candidate]:
            has_wheels = False
            for wheel in self._wheels(name, needs):
                has_wheels = True
                candidate = _Candidate(identifier, wheel, required_by)
                if wheel not in refused and all(self.is_satisfied_by(need, candidate) for need in needs):
                    yield candidate
            # Backtracking would hide a network failure behind old versions of other packages.
            if not has_wheels and name in self._finder.unreachable:
                raise self._finder.not_found(name, _combined(needs), required_by)

        return matches

    def is_satisfied_by(self, requirement: _Need, candidate: _Candidate) -> bool:
        wheel = candidate.wheel
        if requirement.wheel:
            return requirement.wheel == wheel
        is_unversioned = wheel.is_own and wheel.version == UNVERSIONED
        return is_unversioned or requirement.allowed.contains(wheel.version, prereleases=True)

    def get_dependencies(self, candidate: _Candidate) -> list[_Need]:
        name, extra = candidate.key
        required_by = f"{name}, for {candidate.required_by.rstrip(',')},"
        needs = [need for text in candidate.wheel.requires for need in self.parse(text, extra, required_by)]
        if extra:
            needs.append(_Need((name, ""), SpecifierSet(), candidate.required_by, candidate.wheel))
        return needs

    def explain(self, causes: list[_Need]) -> BuildError:
        """Return the error for requirements that no choice of versions meets."""
        for need in causes:
            name = need.key[0]
            fixed = self._fixed.get(name)
            if fixed and not self.is_satisfied_by(need, _Candidate(need.key, fixed, "")):
                holder = "the bundle" if name in self.pinned else fixed.origin
                return BuildError(
                    f"{need.required_by} needs {name}{need.allowed}, but {holder} holds "
                    f"{name} {fixed.version}. Allow that version, or do without the package."
                )
            if not any(self._wheels(name, [need])):
                return self._finder.not_found(name, need.allowed, need.required_by)
        for url_need in (need for need in causes if need.url):
            allowed = _combined(need for need in causes if need.key == url_need.key)
            if allowed:
                return BuildError(
                    f"{url_need.required_by} needs {url_need.url}, "
                    f"but {url_need.key[0]}{allowed} is asked for elsewhere."
                )
        lines = dict.fromkeys(
            f"\n  {need.required_by} needs {need.url or f'{need.key[0]}{need.allowed}'}" for need in causes
        )
        return BuildError(
            f"No versions for the browser fit all of these. Loosen one of them.{''.join(lines)}"
        )

    def warn_of_prerelease(self, wheel: Wheel, needs: Iterable[_Need]) -> None:
        is_asked_for = wheel.name in self._fixed or any(
            need.url or need.allowed.prereleases for need in needs
        )
        if wheel.version.is_prerelease and not is_asked_for:
            cause = self._finder.unreachable.get(wheel.name, "No stable version for the browser fits.")
            report_progress(f"Warning: {wheel.name} {wheel.version} is a pre-release. {cause}")

    def _wheels(self, name: str, needs: list[_Need]) -> Iterable[Wheel]:
        only = self._fixed.get(name) or next((need.wheel for need in needs if need.wheel), None)
        return [only] if only else self._finder.wheels(name, _combined(needs))


def _combined(needs: Iterable[_Need]) -> SpecifierSet:
    return SpecifierSet(",".join(str(need.allowed) for need in needs))
