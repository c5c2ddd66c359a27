"""Puts a bundle together: the interpreter, the archives, the boot module and the two entry scripts."""

import gzip
import json
from pathlib import Path

from pywebmcp.core.version import VERSION

from . import bytecode
from .cache import cached
from .output import Bundle
from .toolchain import esbuild, node_modules

# A wheel carries the loader inside the package, and a checkout has it at the top.
LOADER = bytecode.PACKAGE / "loader"
if not LOADER.is_dir():
    LOADER = bytecode.PACKAGE.parent.parent / "loader"

# The boot module does the downloads, so that it can check and report them. The other names are globals
# from which Pyodide would conclude that it is not in a browser, and which a page may well define.
PYODIDE_GLOBALS = {
    "fetch": "host.fetch",
    "WebAssembly.instantiateStreaming": "host.instantiate",
    **dict.fromkeys(["process", "read", "load", "Deno", "Bun"], "undefined"),
}

Asset = tuple[str, int]


def assemble() -> Bundle:
    bundle = Bundle()
    pyodide = node_modules() / "pyodide"
    stages = vars(bytecode.archives())

    def asset(name: str, content: bytes) -> Asset:
        return bundle.add(name, content), len(content)

    # Modules are named .js, which every host serves with a type that browsers accept.
    build = {
        "wasm": asset("pyodide.asm.wasm", (pyodide / "pyodide.asm.wasm").read_bytes()),
        "emscripten": bundle.add("pyodide.asm.js", (pyodide / "pyodide.asm.mjs").read_bytes()),
        "pyodide": bundle.add("pyodide.js", _pyodide_module(pyodide)),
        "archives": {
            stage: [asset(f"{stage}.bin", _pack(files)) for files in parts] for stage, parts in stages.items()
        },
        "library": bytecode.LIBRARY,
        "lock": {"info": json.loads((pyodide / "pyodide-lock.json").read_bytes())["info"], "packages": {}},
    }
    boot = bundle.add("boot.js", _script("boot.js", "esm", BUILD=build))
    bundle.add_entry("webmcp.js", _script("classic.js", "iife", BOOT_PATH=boot, VERSION=VERSION))
    bundle.add_entry("webmcp.mjs", _script("module.js", "esm", BOOT_PATH=boot, VERSION=VERSION))
    bundle.add_entry("webmcp.d.ts", (LOADER / "webmcp.d.ts").read_text("utf-8").encode())
    return bundle


def _script(entry: str, format: str, **constants: object) -> bytes:
    defines = [f"--define:{name}={json.dumps(value)}" for name, value in constants.items()]
    return esbuild(entry, "--bundle", f"--format={format}", "--target=es2022", *defines, cwd=LOADER)


def _pyodide_module(pyodide: Path) -> bytes:
    defines = [f"--define:{name}={value}" for name, value in PYODIDE_GLOBALS.items()]
    return esbuild("pyodide.mjs", "--banner:js=export const host={};", *defines, cwd=pyodide)


def _pack(files: bytecode.Files) -> bytes:
    """Return an archive as boot.js reads it. The browser's own gzip is faster than Python's zipimport."""
    index = json.dumps([[name, len(content)] for name, content in files.items()])
    archive = b"".join([index.encode(), b"\n", *files.values()])
    folder = cached(
        "archive", [archive], lambda new: (new / "gz").write_bytes(gzip.compress(archive, mtime=0))
    )
    return (folder / "gz").read_bytes()
