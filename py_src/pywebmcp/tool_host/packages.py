"""The rules about packages that the page and the build share."""

import re
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO

PROVIDED_BY_BUNDLE = ("pywebmcp", "rpds-py", "mcp", "fastmcp", "mcp-types")
"""These are never installed, whoever asks for them."""


def package_name(requirement: str) -> str:
    """Return the normalized name that a requirement starts with."""
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement.strip())[0]).lower()


def is_url_requirement(requirement: str) -> bool:
    """Whether micropip would download it from an address, whatever the index."""
    return "@" in requirement or ".whl" in requirement


def bundled_paths(requirement: str, index: Mapping[str, list[str]]) -> list[str]:
    """Return the bundle's files for a requirement. One that the build did not see is looked up by name."""
    if requirement in index:
        return index[requirement]
    # The name alone does not stand for a URL, or for an extra's dependencies.
    is_plain = not is_url_requirement(requirement) and "[" not in requirement
    return index.get(package_name(requirement), []) if is_plain else []


def naming_text(wheel: Path | BinaryIO, *, is_own: bool) -> str:
    """Return the text in which a wheel names the libraries that it needs.

    That is its metadata and, for a site's own package, which need not declare them, its source too.
    A damaged wheel is left for the installer to report.
    """
    suffixes = (".dist-info/METADATA", ".py") if is_own else (".dist-info/METADATA",)
    try:
        with zipfile.ZipFile(wheel) as archive:
            names = [name for name in archive.namelist() if name.endswith(suffixes)]
            return "\n".join(archive.read(name).decode(errors="replace") for name in names)
    except zipfile.BadZipFile:
        return ""
