"""Adds Pyodide and the archives of Python code to a bundle, with the script that starts them."""

import gzip
import json

from . import bytecode
from .cache import cached
from .distribution import LOADER
from .output import Bundle
from .patches import patch_emscripten, patch_pyodide
from .scripts import bundle_script
from .toolchain import node_modules
from .wasm import add_wasm


def add_interpreter(bundle: Bundle, extra_files: dict[str, bytecode.Files]) -> str:
    """Return the path of boot.js. `extra_files` has more files to unpack, by the stage that needs them."""
    pyodide = node_modules() / "pyodide"
    archives = bytecode.archives()
    for stage, files in extra_files.items():
        archives[stage].append(files)
    # Modules are named .js, which every host serves with a type that browsers accept.
    build = {
        "emscripten": bundle.add(
            "pyodide.asm.js", patch_emscripten((pyodide / "pyodide.asm.mjs").read_bytes())
        ),
        "pyodide": bundle.add("pyodide.js", patch_pyodide((pyodide / "pyodide.mjs").read_bytes())),
        "safeguards": bundle.add("safeguards.js", bundle_script(LOADER, "boot/safeguards.js", "esm")),
        "archives": {
            stage: [bundle.add_asset(f"{stage}.bin", _pack(files)) for files in parts]
            for stage, parts in archives.items()
        },
        "importOrder": f"{bytecode.LIBRARY}/{bytecode.IMPORT_ORDER}",
        "library": bytecode.LIBRARY,
        "lock": {"info": json.loads((pyodide / "pyodide-lock.json").read_bytes())["info"], "packages": {}},
    }
    script = bundle_script(LOADER, "boot/index.js", "esm", BUILD=build, WASM=add_wasm(bundle))
    return bundle.add("boot.js", script)


def _pack(files: bytecode.Files) -> bytes:
    """Return an archive as archives.js reads it. The browser's own gzip is faster than Python's zipimport."""
    index = json.dumps([[name, len(content)] for name, content in files.items()])
    archive = b"".join([index.encode(), b"\n", *files.values()])
    folder = cached(
        "archive", [archive], lambda new: (new / "gz").write_bytes(gzip.compress(archive, mtime=0))
    )
    return (folder / "gz").read_bytes()
