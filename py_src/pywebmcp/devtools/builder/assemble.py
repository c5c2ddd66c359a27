"""Puts a site's bundle together: the finished runtime, and the site's own records and packages."""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path

from .dependencies import OWN_PACKAGES, resolve
from .finder import Finder
from .licences import join_licences, licences_in
from .output import Bundle
from .own_packages import read_packages
from .progress import report_progress
from .recording.messages import FileRecord
from .recording.records import record
from .runtime import runtime_files, site_declaration
from .wheels import Wheel, install_order

record_and_report = partial(record, report=report_progress)


def assemble(
    tools: Iterable[Path] = (),
    packages: Iterable[Path] = (),
    finder: Finder | None = None,
    recorder: Callable[[list[Path], Mapping[str, list[Wheel]]], list[FileRecord]] = record_and_report,
) -> Bundle:
    """Return the bundle, with these own packages, all wheels that are needed, and the files' records."""
    bundle = Bundle()
    bundle.files |= runtime_files()
    tools = list(tools)
    required = resolve(tools, read_packages(packages), finder)
    site = {}
    if required:
        site["packages"] = _add_packages(bundle, required)
    if records := recorder(tools, required):
        text = json.dumps(records, separators=(",", ":"))
        site["records"] = bundle.add("records.js", f"export default()=>{text}".encode())
    bundle.replace_in_entries(site_declaration({}), site_declaration(site))
    return bundle


def _add_packages(bundle: Bundle, required: Mapping[str, list[Wheel]]) -> str:
    """Add the wheels and their licences. Return the path of their index, which browser/downloads.py reads."""
    chosen = {wheel.name: wheel for needed in required.values() for wheel in needed}
    _report_packages(list(chosen.values()))
    bundle.own_packages = {name for name, wheel in chosen.items() if wheel.is_own or wheel.is_from_file_url}
    archives = install_order(chosen.values())
    paths = {archive.filename: bundle.add(archive.filename, archive.content) for archive in archives}
    if texts := licences_in(archives):
        bundle.add("PACKAGE-LICENSES.txt", join_licences(texts))
    requirements = {
        text: [paths[each.filename] for each in install_order(needed)] for text, needed in required.items()
    }
    index = {
        "own": {name: paths[chosen[name].filename] for name in sorted(bundle.own_packages)},
        "install": requirements.pop(OWN_PACKAGES, []),
        "requirements": requirements,
    }
    return bundle.add("packages.json", json.dumps(index).encode())


def _report_packages(wheels: list[Wheel]) -> None:
    for wheel in sorted(wheels, key=lambda wheel: wheel.name):
        libraries = "".join(f", with {library.filename}" for library in wheel.shared_libraries)
        report_progress(f"Bundled {wheel.name} {wheel.version} from {wheel.origin}{libraries}")
    if wheels:
        size = sum(len(archive.content) for archive in install_order(wheels))
        amount = f"{size / 1e6:.1f} MB" if size >= 1e6 else f"{size / 1e3:.0f} KB"
        report_progress(f"A page that uses all of these packages downloads {amount} for them.")
