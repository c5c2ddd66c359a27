"""Puts the runtime together: the bundle of a site that has no data, and what a build must know about it."""

import json
from pathlib import Path

from pywebmcp.core import templates
from pywebmcp.core.version import VERSION
from pywebmcp.devtools.builder import runtime
from pywebmcp.devtools.builder.files import read_tree
from pywebmcp.devtools.builder.licences import join_licences, licences_in
from pywebmcp.devtools.builder.output import Bundle
from pywebmcp.devtools.builder.wheels import Wheel

from .interpreter import add_interpreter
from .page_wheel import page_wheel
from .scripts import bundle_script, terser
from .sources import LOADER
from .toolchain import check_node, node_modules, pinned_wheels

NOTICES = Path(__file__).parent / "licences"


def runtime_contents() -> dict[Path, bytes]:
    """Return every file to write into the package."""
    # Report a missing Node.js before anything is downloaded.
    check_node()
    pinned = [Wheel.read(path) for path in pinned_wheels()]
    bundle = Bundle()
    wheel = page_wheel()
    bundle.add(wheel.filename, wheel.content)
    bundle.add("LICENSES.txt", join_licences(read_tree(NOTICES) | licences_in([wheel, *pinned])))
    _add_scripts(bundle, add_interpreter(bundle))
    return {runtime.STATIC / name: content for name, content in bundle.files.items()} | _build_data(pinned)


def _add_scripts(bundle: Bundle, boot: str) -> None:
    def add_module(name: str, entry: str, **constants: object) -> str:
        return bundle.add(name, bundle_script(LOADER, entry, "esm", **constants))

    worker = add_module("worker.js", "workers/worker.js", BOOT_PATH=boot)
    workers = add_module("workers.js", "workers/index.js", WORKER_PATH=worker)
    # In a browser with WebMCP, every visitor of a site with a backend downloads this too.
    backend = terser(bundle_script(LOADER, "backend/index.js", "esm", VERSION=VERSION))
    constants = {
        "RUNTIME_PATH": add_module("runtime.js", "runtime/index.js", BOOT_PATH=boot, WORKERS_PATH=workers),
        "EXECUTION_PATH": add_module("execution.js", "execution/index.js"),
        "SHARING_PATH": add_module("sharing.js", "sharing/index.js"),
        "INSPECTOR_PATH": add_module("inspector.js", "inspector/index.js", VERSION=VERSION),
        "PLACEHOLDERS_PATH": add_module("placeholders.js", "records/index.js"),
        "BACKEND_PATH": bundle.add("backend.js", backend),
        "VERSION": VERSION,
        "REFUSED_URI": templates.REFUSED.pattern,
    }
    # The site's data is declared after minifying, so that a build finds that text as it is.
    site = runtime.site_declaration({})
    # Every visitor downloads the classic script, so terser shrinks it further. The module skips terser,
    # because the site's own bundler reads it.
    classic = terser(bundle_script(LOADER, "classic.js", "iife", **constants))
    strict = b'"use strict";'
    # The block keeps the declaration out of the page's global scope.
    bundle.add_entry("webmcp.js", strict + b"{" + site + classic.removeprefix(strict) + b"}")
    module = site + bundle_script(LOADER, "module.js", "esm", **constants)
    # Some hosts, such as nginx, serve .mjs with a type that browsers refuse.
    for name in ("webmcp.mjs", "webmcp.module.js"):
        bundle.add_entry(name, module)
    bundle.add_entry("webmcp.d.ts", (LOADER / "webmcp.d.ts").read_text("utf-8").encode())
    # TypeScript looks for a script's types under the script's own name.
    for name in ("webmcp.d.mts", "webmcp.module.d.ts"):
        bundle.add_entry(name, b'export * from "./webmcp.js";\n')


def _build_data(pinned: list[Wheel]) -> dict[Path, bytes]:
    pyodide = node_modules() / "pyodide"
    facts: runtime.Facts = {
        "pyodide_version": json.loads((pyodide / "package.json").read_bytes())["version"],
        "pyodide_lock": json.loads((pyodide / "pyodide-lock.json").read_bytes()),
        "requires": {wheel.filename: list(wheel.requires) for wheel in pinned},
        "modules": sorted(module for wheel in pinned for module in wheel.top_level_modules()),
    }
    mcp_types = next(wheel for wheel in pinned if wheel.name == "mcp-types")
    return {runtime.FACTS: json.dumps(facts).encode(), runtime.DATA / mcp_types.filename: mcp_types.content}
