"""Puts a bundle together: the interpreter, the wheels, the on-demand modules and the entry scripts."""

import json
from collections.abc import Iterable
from pathlib import Path

from pywebmcp.core import templates
from pywebmcp.core.stages import StageName
from pywebmcp.core.version import VERSION

from . import bytecode
from .dependencies import OWN_PACKAGES, resolve
from .distribution import LOADER, WHEEL_NAME, licences, own_wheel
from .finder import Finder
from .interpreter import add_interpreter
from .output import Bundle
from .own_packages import read_packages
from .recording.records import record
from .scripts import bundle_script, terser
from .toolchain import check_node, pinned_wheels, report_progress
from .wheels import Wheel, install_order

# The page reads this file to find the bundled wheels for each requirement.
WHEEL_INDEX = f"{bytecode.PACKAGE_PREFIX}browser/wheels.json"
# And this one to find the site's own packages. A bundle without any does not have it.
OWN_PACKAGES_INDEX = f"{bytecode.PACKAGE_PREFIX}browser/own_packages.json"


def assemble(
    tools: Iterable[Path] = (), packages: Iterable[Path] = (), finder: Finder | None = None
) -> Bundle:
    """Return the bundle, with these own packages, all wheels that are needed, and the files' records."""
    # Report a missing Node.js before anything is downloaded.
    check_node()
    bundle = Bundle()
    tools = list(tools)
    own_packages = read_packages(packages)
    required = resolve(tools, own_packages, finder)
    chosen = {wheel.name: wheel for needed in required.values() for wheel in needed}
    _report_packages(list(chosen.values()))
    bundle.own_packages = {name for name, wheel in chosen.items() if wheel.is_own or wheel.is_from_file_url}

    wheels = {WHEEL_NAME: own_wheel()}
    wheels |= {archive.filename: archive.content for archive in install_order(chosen.values())}
    paths = {name: bundle.add(name, content) for name, content in wheels.items()}
    index = {
        text: [paths[each.filename] for each in install_order(needed)] for text, needed in required.items()
    }
    pinned = {path.name: path.read_bytes() for path in pinned_wheels()}
    bundle.add("LICENSES.txt", licences(wheels | pinned))

    indexes: dict[StageName, bytecode.Files] = {}
    if own_packages:
        own_index = {
            "wheels": {name: paths[chosen[name].filename] for name in sorted(bundle.own_packages)},
            "install": index.pop(OWN_PACKAGES),
        }
        indexes["authoring"] = {OWN_PACKAGES_INDEX: json.dumps(own_index).encode()}
    indexes["installer"] = {WHEEL_INDEX: json.dumps(index).encode()}
    boot = add_interpreter(bundle, indexes)

    def add_module(name: str, entry: str, **constants: object) -> str:
        return bundle.add(name, bundle_script(LOADER, entry, "esm", **constants))

    worker = add_module("worker.js", "workers/worker.js", BOOT_PATH=boot)
    workers = add_module("workers.js", "workers/index.js", WORKER_PATH=worker)
    runtime = add_module("runtime.js", "runtime/index.js", BOOT_PATH=boot, WORKERS_PATH=workers)
    sharing = add_module("sharing.js", "sharing/index.js")
    inspector = add_module("inspector.js", "inspector/index.js", VERSION=VERSION)
    records = record(tools, required)
    records_path = add_module("records.js", "records/index.js", RECORDS=records) if records else ""
    constants = {
        "RUNTIME_PATH": runtime,
        "SHARING_PATH": sharing,
        "INSPECTOR_PATH": inspector,
        "RECORDS_PATH": records_path,
        "VERSION": VERSION,
        "REFUSED_URI": templates.REFUSED.pattern,
    }
    # Every visitor downloads the classic script, so terser shrinks it further. The module skips terser,
    # because the site's own bundler reads it.
    bundle.add_entry("webmcp.js", terser(bundle_script(LOADER, "classic.js", "iife", **constants)))
    module = bundle_script(LOADER, "module.js", "esm", **constants)
    # Some hosts, such as nginx, serve .mjs with a type that browsers refuse.
    for name in ("webmcp.mjs", "webmcp.module.js"):
        bundle.add_entry(name, module)
    bundle.add_entry("webmcp.d.ts", (LOADER / "webmcp.d.ts").read_text("utf-8").encode())
    # TypeScript looks for a script's types under the script's own name.
    for name in ("webmcp.d.mts", "webmcp.module.d.ts"):
        bundle.add_entry(name, b'export * from "./webmcp.js";\n')
    return bundle


def _report_packages(wheels: list[Wheel]) -> None:
    for wheel in sorted(wheels, key=lambda wheel: wheel.name):
        libraries = "".join(f", with {library.filename}" for library in wheel.shared_libraries)
        report_progress(f"Bundled {wheel.name} {wheel.version} from {wheel.origin}{libraries}")
    if wheels:
        size = sum(len(archive.content) for archive in install_order(wheels))
        amount = f"{size / 1e6:.1f} MB" if size >= 1e6 else f"{size / 1e3:.0f} KB"
        report_progress(f"A page that uses all of these packages downloads {amount} for them.")
