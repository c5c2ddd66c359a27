"""Makes a wheel of each path that `--package` names. It runs none of the package's code or build system."""

import sys
import tomllib
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename
from packaging.version import Version

from pywebmcp.tool_host.packages import PROVIDED_BY_BUNDLE

from .errors import BuildError
from .toolchain import PLATFORM, optional_wheels, pinned_wheels
from .wheels import Wheel, pack_wheel

UNVERSIONED = Version("0")
"""Source that states no version gets this one, and satisfies any requirement."""
LEFT_OUT = ("__pycache__", "node_modules", ".pyc", ".egg-info")
NATIVE_SUFFIXES = (".so", ".pyd", ".dylib", ".dll")
NOT_PROJECT_PACKAGES = ("test", "tests", "docs", "examples", "scripts", "benchmarks")
PAGE_MODULES = ("js", "pyodide", "pyodide_js", "_pyodide", "rpds", "pywebmcp", "mcp", "fastmcp")
USE_A_WHEEL = "Build a wheel of it, and give that to --package."


def read_packages(paths: Iterable[Path]) -> list[Wheel]:
    """Return a wheel for each path, or raise a `BuildError` if one cannot be used in a page."""
    packages = [
        replace(_read(path), origin=f"--package {path}", is_own=True) for path in dict.fromkeys(paths)
    ]
    if packages:
        _check_names(packages)
    return packages


def source_files(path: Path) -> list[Path]:
    """Return the files that a package is made from."""
    if not path.is_dir():
        return [path]
    return [path / "pyproject.toml", *(file for root in _roots(path) for file in _walk(root))]


def _read(path: Path) -> Wheel:
    if not path.exists():
        raise BuildError(f"--package {path} does not exist. Name a folder, a .py file or a wheel.")
    if path.is_dir() or path.suffix == ".py":
        return _from_source(path)
    if path.suffix != ".whl":
        raise BuildError(f"--package {path} is not a folder, a .py file or a wheel. Name one of those.")
    try:
        wheel = Wheel.read(path)
    except (ValueError, zipfile.BadZipFile) as error:
        raise BuildError(f"--package {path} is not a valid wheel ({error}). Build it again.") from None
    if not any(tag.platform in ("any", PLATFORM) for tag in parse_wheel_filename(path.name)[3]):
        raise BuildError(
            f"--package {path} is built for another platform. "
            f"A page needs a wheel that is pure Python, or built for {PLATFORM}."
        )
    return wheel


def _from_source(path: Path) -> Wheel:
    roots = _roots(path)
    files = {file.relative_to(root.parent).as_posix(): file for root in roots for file in _walk(root)}
    if not any(name.endswith(".py") for name in files):
        raise BuildError(f"--package {path} holds no Python package. Name the folder that you import.")
    for root in roots:
        if not root.name.removesuffix(".py").isidentifier():
            raise BuildError(f'--package {path}: Python cannot import "{root.name}". Rename it.')
    for name in files:
        if name.endswith(NATIVE_SUFFIXES):
            raise BuildError(
                f"--package {path} holds native code ({name}). Remove it, or give a wheel for {PLATFORM}."
            )

    project = _project(path)
    try:
        name = canonicalize_name(project.get("name", roots[0].stem.strip("_")), validate=True)
        version = Version(project.get("version", str(UNVERSIONED)))
        lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}", *_dependency_lines(project)]
    except (ValueError, TypeError, AttributeError) as error:
        raise BuildError(f"--package {path} has an invalid name, version or dependency: {error}") from None
    stem = f"{name.replace('-', '_')}-{version}"
    contents = {name: file.read_bytes() for name, file in files.items()}
    contents[f"{stem}.dist-info/METADATA"] = "\n".join([*lines, ""]).encode()
    return Wheel.parse(f"{stem}-py3-none-any.whl", pack_wheel(contents, f"{stem}.dist-info"))


def _roots(path: Path) -> list[Path]:
    """Return the folders and files that become top-level packages and modules."""
    path = path.resolve() if path.name in ("", "..") else path.absolute()
    if path.is_file() or (path / "__init__.py").is_file():
        return [path]
    source = path if path.name == "src" else path / "src"
    if source.is_dir():
        return [each for each in _children(source) if any(file.suffix == ".py" for file in _walk(each))]
    if not any((path / name).is_file() for name in ("pyproject.toml", "setup.py")):
        return [path]
    name = canonicalize_name(str(_project(path).get("name", path.name))).replace("-", "_")
    return [
        each
        for each in _children(path)
        if each.name.lower() in (name, f"{name}.py")
        or ((each / "__init__.py").is_file() and each.name not in NOT_PROJECT_PACKAGES)
    ]


def _children(folder: Path) -> list[Path]:
    """Return what a folder holds, without hidden files, caches and virtual environments."""
    return [
        each
        for each in sorted(folder.iterdir())
        if not (each.name.startswith(".") or each.name.endswith(LEFT_OUT))
        and not any((each / marker).exists() for marker in ("pyvenv.cfg", "conda-meta"))
    ]


def _walk(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    # A link to a folder above it would never end.
    elif path.is_dir() and not any(path.samefile(parent) for parent in path.parents):
        for child in _children(path):
            yield from _walk(child)


def _project(path: Path) -> dict[str, Any]:
    """Return the [project] table of a folder, or an empty one if the path is not a project."""
    file = path / "pyproject.toml"
    try:
        settings = tomllib.loads(file.read_text("utf-8")) if file.is_file() else {}
    except ValueError as error:
        raise BuildError(f"{file} is not valid TOML: {error}") from None
    project: dict[str, Any] = settings.get("project", {})
    has_setup_script = (path / "setup.py").is_file() and not (path / "__init__.py").is_file()
    has_other_metadata = has_setup_script or "poetry" in settings.get("tool", {})
    if "dependencies" in project.get("dynamic", ()) or (has_other_metadata and not project):
        raise BuildError(
            f"--package {path} does not list its dependencies in pyproject.toml's [project]. {USE_A_WHEEL}"
        )
    return project


def _dependency_lines(project: dict[str, Any]) -> Iterator[str]:
    for extra, texts in {
        "": project.get("dependencies", []),
        **project.get("optional-dependencies", {}),
    }.items():
        if not isinstance(texts, list):
            raise TypeError(f"{texts!r} is not a list")
        if extra:
            yield f"Provides-Extra: {extra}"
        for text in texts:
            requirement = Requirement(text)
            markers = [f"({requirement.marker})"] if requirement.marker else []
            markers += [f'extra == "{extra}"'] if extra else []
            requirement.marker = None
            yield f"Requires-Dist: {requirement}" + (f" ; {' and '.join(markers)}" if markers else "")


def _check_names(packages: list[Wheel]) -> None:
    owners = dict.fromkeys(sys.stdlib_module_names, "the standard library")
    owners |= dict.fromkeys([*PAGE_MODULES, *PROVIDED_BY_BUNDLE], "the bundle")
    for paths in [pinned_wheels(), *optional_wheels().values()]:
        for wheel in map(Wheel.read, paths):
            owners |= dict.fromkeys([wheel.name, *wheel.top_level_modules()], "the bundle")
    for package in packages:
        for name in sorted({package.name, *package.top_level_modules()}):
            if name in owners:
                raise BuildError(
                    f'{package.origin} is named "{name}", which {owners[name]} already provides. '
                    "Rename it, or leave it out."
                )
            owners[name] = package.origin
