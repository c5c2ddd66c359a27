"""Reads a project's `[tool.pywebmcp]`, and the other settings that the build must not ignore."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from packaging.markers import Marker
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name

from .errors import BuildError
from .target import PYTHON_VERSION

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
SOURCE_TABLES = ("tool.uv.sources", "tool.poetry.dependencies")
SOURCE_KEYS = {"git", "index", "path", "source", "url", "workspace"}
EXAMPLE_SETTINGS = {"out": "site/webmcp", "tools": ["site/tools.py"], "packages": ["my_package"]}


@dataclass
class BuildSettings:
    out: Path | None = None
    tools: list[Path] = field(default_factory=list)
    packages: list[Path] = field(default_factory=list)


def read_build_settings() -> BuildSettings:
    """Return `[tool.pywebmcp]` of the nearest pyproject.toml, with paths from the current folder."""
    here = Path.cwd()
    folder = next((each for each in [here, *here.parents] if (each / "pyproject.toml").is_file()), here)
    table = _table(read_pyproject(folder), "tool").get("pywebmcp", {})
    place = f"[tool.pywebmcp] in {folder / 'pyproject.toml'}"
    known = "Its keys are out, tools and packages."
    if not isinstance(table, dict):
        raise BuildError(f"{place} must be a table. {known}")
    paths: dict[str, list[Path]] = {}
    for key, value in table.items():
        if key not in EXAMPLE_SETTINGS:
            raise BuildError(f'{place} has the unknown key "{key}". {known}')
        example = EXAMPLE_SETTINGS[key]
        texts = value if isinstance(value, list) else [value]
        if type(value) is not type(example) or not all(isinstance(text, str) and text for text in texts):
            raise BuildError(f"{place} has {key} = {value!r}. Write it like {key} = {example!r}.")
        paths[key] = [Path(os.path.relpath(folder / text)) for text in texts]
        if key != "out" and (missing := [path for path in paths[key] if not path.exists()]):
            raise BuildError(f"{place} has {missing[0]} in {key}, which does not exist. Correct the path.")
    return BuildSettings(paths.pop("out")[0] if "out" in paths else None, **paths)


def read_pyproject(folder: Path) -> dict[str, Any]:
    file = folder / "pyproject.toml"
    try:
        return tomllib.loads(file.read_text("utf-8")) if file.is_file() else {}
    except ValueError as error:
        raise BuildError(f"{file} is not valid TOML: {error}") from None


def check_requires_python(allowed: object, owner: str) -> None:
    try:
        fits = SpecifierSet(str(allowed or "")).contains(PYTHON_VERSION)
    except InvalidSpecifier:
        raise BuildError(f'{owner} has requires-python = "{allowed}", which is not like ">=3.11".') from None
    if not fits:
        raise BuildError(
            f'{owner} has requires-python = "{allowed}", but a page runs Python {PYTHON_VERSION}. '
            "Allow that version."
        )


def project_sources(path: Path) -> dict[str, str]:
    """Return `other_sources` for a project, with those that it inherits from its uv workspace."""
    path = path.resolve()
    if not (path / "pyproject.toml").is_file():
        return {}
    workspaces = [each for each in path.parents if "workspace" in _table(read_pyproject(each), "tool.uv")]
    sources: dict[str, str] = {}
    for folder in [*workspaces[:1], path]:
        sources |= other_sources(read_pyproject(folder), folder / "pyproject.toml")
    return sources


def other_sources(settings: Mapping[str, Any], file: Path) -> dict[str, str]:
    """Return the packages that must not come from pip's index, each with the place that says so."""
    try:
        return {
            canonicalize_name(name): f"[{table}] in {file}"
            for table in SOURCE_TABLES
            for name, entries in _table(settings, table).items()
            for entry in (entries if isinstance(entries, list) else [entries])
            if isinstance(entry, dict) and SOURCE_KEYS & entry.keys()
            if "marker" not in entry or Marker(str(entry["marker"])).evaluate(BROWSER_ENVIRONMENT)
        }
    except ValueError as error:
        raise BuildError(f"{file} has a source with an invalid marker: {error}") from None


def _table(settings: Mapping[str, Any], dotted_name: str) -> Mapping[str, Any]:
    for name in dotted_name.split("."):
        value = settings.get(name)
        settings = value if isinstance(value, dict) else {}
    return settings
