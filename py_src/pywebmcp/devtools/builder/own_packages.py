"""Makes a wheel of each path that `--package` names. It runs none of the package's code or build system."""

import re
import sys
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from email import message_from_bytes
from pathlib import Path
from typing import Any

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename
from packaging.version import Version

from pywebmcp.tool_host.packages import PROVIDED_BY_BUNDLE

from .errors import BuildError
from .package_files import Listing, children, list_files
from .private_files import refuse_private_files
from .progress import report_progress
from .project_settings import check_requires_python, project_sources, read_pyproject
from .runtime import pinned_modules, pinned_packages
from .target import PLATFORM
from .wheels import Wheel, pack_wheel

UNVERSIONED = Version("0")
"""Source that states no version gets this one, and satisfies any requirement."""
NATIVE_SUFFIXES = (".so", ".pyd", ".dylib", ".dll")
NOT_PROJECT_PACKAGES = ("test", "tests", "docs", "examples", "scripts", "benchmarks")
PAGE_MODULES = ("js", "pyodide", "pyodide_js", "_pyodide", "rpds", "pywebmcp", "mcp", "fastmcp")
USE_A_WHEEL = "Build a wheel of it, and give that to --package."
URL_REQUIREMENT = re.compile(rb"(?im)^Requires-Dist:[^;\n]*@.*\n?")


def read_packages(paths: Iterable[Path]) -> list[Wheel]:
    """Return a wheel for each path, or raise a `BuildError` if one cannot be used in a page."""
    packages = [
        publish(replace(_read(path), origin=f"--package {path}", is_own=True))
        for path in dict.fromkeys(paths)
    ]
    if packages:
        _check_names(packages)
    return packages


def source_files(path: Path) -> list[Path]:
    """Return the files that a package is made from."""
    return [path / "pyproject.toml", *_listing(path).files] if path.is_dir() else [path]


def publish(wheel: Wheel) -> Wheel:
    """Return one of the user's own wheels as visitors get it, and print the files that they can read."""
    refuse_private_files(wheel)
    files = wheel.files()
    names = "".join(f"\n  {name}" for name in files if not re.search(r"\.dist-info/(RECORD|WHEEL)$", name))
    report_progress(f"Every visitor can read these files of {wheel.origin}:{names}")
    # A URL may hold a token, and only the build follows a wheel's requirements.
    metadata = wheel.metadata_path()
    files[metadata], count = URL_REQUIREMENT.subn(b"", files[metadata])
    return replace(wheel, content=pack_wheel(files, metadata.partition("/")[0])) if count else wheel


def _read(path: Path) -> Wheel:
    if not path.exists():
        raise BuildError(f"--package {path} does not exist. Name a folder, a .py file or a wheel.")
    if path.is_dir() or path.suffix == ".py":
        return _from_source(path)
    if path.suffix != ".whl":
        raise BuildError(f"--package {path} is not a folder, a .py file or a wheel. Name one of those.")
    try:
        wheel = Wheel.read(path)
        metadata = message_from_bytes(wheel.files()[wheel.metadata_path()])
    except (ValueError, zipfile.BadZipFile) as error:
        raise BuildError(f"--package {path} is not a valid wheel ({error}). Build it again.") from None
    if not any(tag.platform in ("any", PLATFORM) for tag in parse_wheel_filename(path.name)[3]):
        raise BuildError(
            f"--package {path} is built for another platform. "
            f"A page needs a wheel that is pure Python, or built for {PLATFORM}."
        )
    check_requires_python(metadata["Requires-Python"], f"--package {path}")
    return wheel


def _from_source(path: Path) -> Wheel:
    listing = _listing(path)
    for file, reason in listing.left_out.items():
        report_progress(f"Left out {file}: {reason}.")
    files = _by_import_path(path, listing.files)
    modules = list(dict.fromkeys(name.partition("/")[0] for name in files))
    if not modules:
        raise BuildError(f"--package {path} holds no Python package. Name the folder that you import.")
    for module in modules:
        if not module.removesuffix(".py").isidentifier():
            raise BuildError(f'--package {path}: Python cannot import "{module}". Rename it.')
    for name in files:
        if name.endswith(NATIVE_SUFFIXES):
            raise BuildError(
                f"--package {path} holds native code ({name}). Remove it, or give a wheel for {PLATFORM}."
            )

    project = _project(path)
    check_requires_python(project.get("requires-python"), f"--package {path}")
    try:
        name = canonicalize_name(
            project.get("name", modules[0].removesuffix(".py").strip("_")), validate=True
        )
        version = Version(project.get("version", str(UNVERSIONED)))
        requires = tuple(_requirements(project))
    except (ValueError, TypeError, AttributeError) as error:
        raise BuildError(f"--package {path} has an invalid name, version or dependency: {error}") from None
    stem = f"{name.replace('-', '_')}-{version}"
    contents = {name: file.read_bytes() for name, file in files.items()}
    contents[f"{stem}.dist-info/METADATA"] = (
        f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n".encode()
    )
    content = pack_wheel(contents, f"{stem}.dist-info")
    return Wheel(
        f"{stem}-py3-none-any.whl", content, name, version, requires, other_sources=project_sources(path)
    )


def _listing(path: Path) -> Listing:
    real = path.resolve()
    return list_files(real, _roots(real)) if path.is_dir() else Listing([real])


def _by_import_path(path: Path, files: list[Path]) -> dict[str, Path]:
    """Return the files of each root that holds Python, by their names in the wheel."""
    real = path.resolve()
    named: dict[str, Path] = {}
    for root in _roots(real):
        # If the path is a link, it is imported by the link's name.
        top = path.name if root == real and path.is_symlink() else root.name
        inside = {Path(top, f.relative_to(root)).as_posix(): f for f in files if f.is_relative_to(root)}
        if any(name.endswith(".py") for name in inside):
            named |= inside
    return named


def _roots(path: Path) -> list[Path]:
    """Return the folders and files that may become top-level packages and modules."""
    if path.is_file() or (path / "__init__.py").is_file():
        return [path]
    source = path if path.name == "src" else path / "src"
    if source.is_dir():
        return list(children(source))
    if not any((path / name).is_file() for name in ("pyproject.toml", "setup.py")):
        return [path]
    name = canonicalize_name(str(_project(path).get("name", path.name))).replace("-", "_")
    return [
        each
        for each in children(path)
        if each.name.lower() in (name, f"{name}.py")
        or ((each / "__init__.py").is_file() and each.name not in NOT_PROJECT_PACKAGES)
    ]


def _project(path: Path) -> dict[str, Any]:
    """Return the [project] table of a folder, or an empty one if the path is not a project."""
    settings = read_pyproject(path)
    project: dict[str, Any] = settings.get("project", {})
    has_setup_script = (path / "setup.py").is_file() and not (path / "__init__.py").is_file()
    has_other_metadata = has_setup_script or "poetry" in settings.get("tool", {})
    if "dependencies" in project.get("dynamic", ()) or (has_other_metadata and not project):
        raise BuildError(
            f"--package {path} does not list its dependencies in pyproject.toml's [project]. {USE_A_WHEEL}"
        )
    return project


def _requirements(project: dict[str, Any]) -> Iterator[str]:
    """Yield the dependencies as a wheel states them, with a marker for the extra that each belongs to."""
    for extra, texts in {
        "": project.get("dependencies", []),
        **project.get("optional-dependencies", {}),
    }.items():
        if not isinstance(texts, list):
            raise TypeError(f"{texts!r} is not a list")
        for text in texts:
            requirement = Requirement(text)
            markers = [f"({requirement.marker})"] if requirement.marker else []
            markers += [f'extra == "{extra}"'] if extra else []
            requirement.marker = None
            yield str(requirement) + (f" ; {' and '.join(markers)}" if markers else "")


def _check_names(packages: list[Wheel]) -> None:
    owners = dict.fromkeys(sys.stdlib_module_names, "the standard library")
    owners |= dict.fromkeys([*PAGE_MODULES, *PROVIDED_BY_BUNDLE], "the bundle")
    owners |= dict.fromkeys([*(wheel.name for wheel in pinned_packages()), *pinned_modules()], "the bundle")
    for package in packages:
        for name in sorted({package.name, *package.top_level_modules()}):
            if name in owners:
                raise BuildError(
                    f'{package.origin} is named "{name}", which {owners[name]} already provides. '
                    "Rename it, or leave it out."
                )
            owners[name] = package.origin
