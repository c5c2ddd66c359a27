"""Adds Pyodide and the archives of Python code to a bundle, with the script that starts them."""

import base64
import gzip
import hashlib
import json
from pathlib import Path

from pywebmcp.core.stages import STAGES
from pywebmcp.devtools.builder.output import Bundle

from . import bytecode
from .cache import cached
from .patches import patch_emscripten, patch_pyodide
from .scripts import bundle_script
from .snapshot import take_snapshot
from .sources import LOADER
from .toolchain import node_modules

# An empty module, padded with a custom section of 2048 bytes, since hosts do not compress smaller files.
# It shows loader/boot/wasm.js which copy of the interpreter suits the host.
PROBE = b"\0asm\1\0\0\0" + b"\0\x80\x10" + bytes(2048)


def add_interpreter(bundle: Bundle) -> str:
    """Return the path of boot.js."""
    pyodide = node_modules() / "pyodide"
    archives = bytecode.archives()
    assets = {
        stage: [bundle.add_asset(f"{stage}.bin", _pack(files)) for files in parts]
        for stage, parts in archives.items()
    }
    [[extension]] = archives["extension"]
    snapshot = _pack(take_snapshot(extension), level=6)
    wasm = (pyodide / "pyodide.asm.wasm").read_bytes()
    # Modules are named .js, which every host serves with a type that browsers accept.
    build = {
        "emscripten": bundle.add(
            "pyodide.asm.js", patch_emscripten((pyodide / "pyodide.asm.mjs").read_bytes())
        ),
        "pyodide": bundle.add("pyodide.js", patch_pyodide((pyodide / "pyodide.mjs").read_bytes())),
        "safeguards": bundle.add("safeguards.js", bundle_script(LOADER, "boot/safeguards.js", "esm")),
        "wasm": {
            "probe": bundle.add_asset("probe.wasm", PROBE),
            "plain": bundle.add_asset("pyodide.plain.wasm", wasm),
            # Not named .gz, which some hosts serve with a Content-Encoding.
            "gzip": bundle.add_asset("pyodide.asm.wasm", _gzip(wasm)),
        },
        "archives": {
            name: [asset for each in (name, *stage.needs) for asset in assets[each]]
            for name, stage in STAGES.items()
        },
        "snapshot": {
            "path": bundle.add("snapshot.bin", snapshot),
            "integrity": f"sha256-{base64.b64encode(hashlib.sha256(snapshot).digest()).decode()}",
        },
        "importOrder": f"{bytecode.LIBRARY}/{bytecode.IMPORT_ORDER}",
        "library": bytecode.LIBRARY,
        "lock": {"info": json.loads((pyodide / "pyodide-lock.json").read_bytes())["info"], "packages": {}},
    }
    return bundle.add("boot.js", bundle_script(LOADER, "boot/index.js", "esm", BUILD=build))


def _pack(files: bytecode.Files, level: int = 9) -> bytes:
    """Return an archive as archives.js reads it. The browser's own gzip is faster than Python's zipimport."""
    index = json.dumps([[name, len(content)] for name, content in files.items()])
    return _gzip(b"".join([index.encode(), b"\n", *files.values()]), level)


def _gzip(content: bytes, level: int = 9) -> bytes:
    def make(folder: Path) -> None:
        (folder / "gz").write_bytes(gzip.compress(content, level, mtime=0))

    return (cached("gzip", [content], make) / "gz").read_bytes()
