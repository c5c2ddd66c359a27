"""Puts a bundle together: the interpreter, the archives, the boot module and the two entry scripts."""

import gzip
import json
from collections.abc import Iterable
from pathlib import Path

from pywebmcp.core.version import VERSION

from . import bytecode
from .cache import cached
from .dependencies import resolve
from .distribution import LOADER, WHEEL_NAME, licences, own_wheel
from .output import Bundle
from .toolchain import esbuild, node_modules, pinned_wheels, program, terser

# The boot module does the downloads, so that it can check and report them. The other names are globals
# from which Pyodide would conclude that it is not in a browser, and which a page may well define.
PYODIDE_GLOBALS = {
    "fetch": "host.fetch",
    "WebAssembly.instantiateStreaming": "host.instantiate",
    **dict.fromkeys(["process", "read", "load", "Deno", "Bun"], "undefined"),
}

# browser/bundle.py reads here which wheels stand for each requirement.
WHEEL_INDEX = f"{bytecode.OURS}browser/wheels.json"

Asset = tuple[str, int]


def assemble(tools: Iterable[Path] = ()) -> Bundle:
    """Return the bundle, with the wheels that these tools files ask for."""
    # A missing Node.js is reported before anything is downloaded.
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
        "emscripten": bundle.add("pyodide.asm.js", _emscripten_module(pyodide)),
        "pyodide": bundle.add("pyodide.js", _pyodide_module(pyodide)),
        "archives": {
            stage: [asset(f"{stage}.bin", _pack(files)) for files in parts]
            for stage, parts in vars(archives).items()
        },
        "library": bytecode.LIBRARY,
        "lock": {"info": json.loads((pyodide / "pyodide-lock.json").read_bytes())["info"], "packages": {}},
    }
    boot = bundle.add("boot.js", _script("boot.js", "esm", BUILD=build))
    # Every visitor pays for this one. The module is left for the site's own bundler to read.
    bundle.add_entry("webmcp.js", terser(_script("classic.js", "iife", BOOT_PATH=boot, VERSION=VERSION)))
    bundle.add_entry("webmcp.mjs", _script("module.js", "esm", BOOT_PATH=boot, VERSION=VERSION))
    bundle.add_entry("webmcp.d.ts", (LOADER / "webmcp.d.ts").read_text("utf-8").encode())
    return bundle


def _script(entry: str, format: str, **constants: object) -> bytes:
    defines = [f"--define:{name}={json.dumps(value)}" for name, value in constants.items()]
    return esbuild(entry, "--bundle", f"--format={format}", "--target=es2022", *defines, cwd=LOADER)


def _pyodide_module(pyodide: Path) -> bytes:
    defines = [f"--define:{name}={value}" for name, value in PYODIDE_GLOBALS.items()]
    return esbuild("pyodide.mjs", "--banner:js=export const host={};", *defines, cwd=pyodide)


def _emscripten_module(pyodide: Path) -> bytes:
    """Return the interpreter's own script, which no longer takes a page's `process` global for Node."""
    return (pyodide / "pyodide.asm.mjs").read_bytes().replace(b"globalThis.process?.versions?.node", b"false")


def _pack(files: bytecode.Files) -> bytes:
    """Return an archive as boot.js reads it. The browser's own gzip is faster than Python's zipimport."""
    index = json.dumps([[name, len(content)] for name, content in files.items()])
    archive = b"".join([index.encode(), b"\n", *files.values()])
    folder = cached(
        "archive", [archive], lambda new: (new / "gz").write_bytes(gzip.compress(archive, mtime=0))
    )
    return (folder / "gz").read_bytes()
