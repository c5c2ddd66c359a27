"""Reads and writes wheels."""

import base64
import hashlib
import io
import zipfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from email import message_from_bytes
from pathlib import Path

from packaging.utils import parse_wheel_filename
from packaging.version import Version

WHEEL_INFO = "Wheel-Version: 1.0\nGenerator: pywebmcp\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


@dataclass(frozen=True)
class Archive:
    """A file that a page installs: a wheel, or a zip file of shared libraries."""

    filename: str
    content: bytes = field(repr=False)


@dataclass(frozen=True)
class Wheel(Archive):
    name: str
    version: Version
    requires: tuple[str, ...]
    origin: str = "pip's index"
    shared_libraries: tuple[Archive, ...] = ()
    """In the order in which they must be loaded."""
    is_own: bool = False
    """Whether it comes from `--package`."""
    is_from_file_url: bool = False
    """Such a wheel is the user's too, although a page installs it only on request."""
    other_sources: Mapping[str, str] = field(default_factory=dict, compare=False)
    """The packages that its project does not take from pip's index, each with the place that says so."""

    @classmethod
    def read(cls, path: Path) -> "Wheel":
        return cls.parse(path.name, path.read_bytes())

    @classmethod
    def parse(cls, filename: str, content: bytes) -> "Wheel":
        """Raises `ValueError` or `BadZipFile` if it is not a wheel."""
        name, version, _, _ = parse_wheel_filename(filename)
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            metadata = archive.read(_metadata_path(archive.namelist()))
        requires = message_from_bytes(metadata).get_all("Requires-Dist", [])
        return cls(filename, content, name, version, tuple(requires))

    def metadata_path(self) -> str:
        return _metadata_path(self.files())

    def files(self) -> dict[str, bytes]:
        with zipfile.ZipFile(io.BytesIO(self.content)) as archive:
            return {each.filename: archive.read(each) for each in archive.infolist() if not each.is_dir()}

    def top_level_modules(self) -> set[str]:
        with zipfile.ZipFile(io.BytesIO(self.content)) as archive:
            names = {name.partition("/")[0] for name in archive.namelist()}
        names = {name.partition(".")[0] if name.endswith((".py", ".so")) else name for name in names}
        return set(filter(str.isidentifier, names))


def _metadata_path(names: Iterable[str]) -> str:
    found = [name for name in names if name.endswith(".dist-info/METADATA")]
    if not found:
        raise ValueError("it has no METADATA file")
    # Any deeper ones belong to vendored packages.
    return min(found, key=lambda name: name.count("/"))


def install_order(wheels: Iterable[Wheel]) -> list[Archive]:
    """Return these wheels, each after its shared libraries."""
    return list(dict.fromkeys(each for wheel in wheels for each in (*wheel.shared_libraries, wheel)))


def pack_wheel(files: Mapping[str, bytes], info: str) -> bytes:
    """Return a wheel of these files, by default pure. `info` is its .dist-info folder, with METADATA."""
    files = {name: content for name, content in files.items() if name != f"{info}/RECORD"}
    files.setdefault(f"{info}/WHEEL", WHEEL_INFO.encode())
    record = [f"{_csv(name)},sha256={_hash(content)},{len(content)}\n" for name, content in files.items()]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()

    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, content in files.items():
            # A ZipInfo has a fixed date, so the same sources give the same hash.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return wheel.getvalue()


def _csv(name: str) -> str:
    return '"' + name.replace('"', '""') + '"' if "," in name or '"' in name else name


def _hash(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
