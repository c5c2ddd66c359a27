"""Puts a bundle together: the interpreter, the archives, the on-demand modules and the entry scripts."""

import gzip
import json
from collections.abc import Iterable
from pathlib import Path

from pywebmcp.core import templates
from pywebmcp.core.version import VERSION

from . import bytecode
from .cache import cached
from .dependencies import resolve
from .distribution import LOADER, WHEEL_NAME, licences, own_wheel
from .output import Bundle
from .patches import patch_emscripten, patch_pyodide
from .scripts import bundle_script, terser
from .toolchain import node_modules, pinned_wheels, program

# The page reads this file to find the bundled wheels for each requirement.
WHEEL_INDEX = f"{bytecode.PACKAGE_PREFIX}browser/wheels.json"

Asset = tuple[str, int]
"""A file's path in the bundle, and its size in bytes."""


def assemble(tools: Iterable[Path] = ()) -> Bundle:
    """Return the bundle, with the wheels that these tools files ask for."""
    # Report a missing Node.js before anything is downloaded.
    program("node")
    bundle = Bundle()
    required = resolve(list(tools))
    pyodide = node_modules() / "pyodide"
    archives = bytecode.archives()

    wheels = {WHEEL_NAME: own_wheel()}
    wheels |= {wheel.filename: wheel.content for needed in required.values() for wheel in needed}
    paths = {name: bundle.add(name, content) for name, content in wheels.items()}
    index = {text: [paths[wheel.filename] for wheel in needed] for text, needed in required.items()}
    archives.installer.append({WHEEL_INDEX: json.dumps(index).encode()})
    pinned = {path.name: path.read_bytes() for path in pinned_wheels()}
    bundle.add("LICENSES.txt", licences(wheels | pinned))

    def asset(name: str, content: bytes) -> Asset:
        return bundle.add(name, content), len(content)

    # Modules are named .js, which every host serves with a type that browsers accept.
    build = {
        "wasm": asset("pyodide.asm.wasm", (pyodide / "pyodide.asm.wasm").read_bytes()),
        "emscripten": bundle.add(
            "pyodide.asm.js", patch_emscripten((pyodide / "pyodide.asm.mjs").read_bytes())
        ),
        "pyodide": bundle.add("pyodide.js", patch_pyodide((pyodide / "pyodide.mjs").read_bytes())),
        "archives": {
            stage: [asset(f"{stage}.bin", _pack(files)) for files in parts]
            for stage, parts in vars(archives).items()
        },
        "library": bytecode.LIBRARY,
        "lock": {"info": json.loads((pyodide / "pyodide-lock.json").read_bytes())["info"], "packages": {}},
    }
    boot = bundle.add("boot.js", bundle_script(LOADER, "runtime/boot.js", "esm", BUILD=build))
    runtime = bundle.add("runtime.js", bundle_script(LOADER, "runtime/index.js", "esm", BOOT_PATH=boot))
    sharing = bundle.add("sharing.js", bundle_script(LOADER, "sharing/index.js", "esm"))
    constants = {
        "RUNTIME_PATH": runtime,
        "SHARING_PATH": sharing,
        "VERSION": VERSION,
        "REFUSED_URI": templates.REFUSED.pattern,
    }
    # Every visitor downloads the classic script, so terser shrinks it further. The module skips terser,
    # because the site's own bundler reads it.
    bundle.add_entry("webmcp.js", terser(bundle_script(LOADER, "classic.js", "iife", **constants)))
    bundle.add_entry("webmcp.mjs", bundle_script(LOADER, "module.js", "esm", **constants))
    bundle.add_entry("webmcp.d.ts", (LOADER / "webmcp.d.ts").read_text("utf-8").encode())
    return bundle


def _pack(files: bytecode.Files) -> bytes:
    """Return an archive as boot.js reads it. The browser's own gzip is faster than Python's zipimport."""
    index = json.dumps([[name, len(content)] for name, content in files.items()])
    archive = b"".join([index.encode(), b"\n", *files.values()])
    folder = cached(
        "archive", [archive], lambda new: (new / "gz").write_bytes(gzip.compress(archive, mtime=0))
    )
    return (folder / "gz").read_bytes()
