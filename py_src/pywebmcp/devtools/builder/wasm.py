"""Adds the interpreter's WebAssembly to a bundle, as loader/boot/wasm.js loads it."""

import gzip

from .cache import cached
from .output import Asset, Bundle
from .toolchain import node_modules

# An empty module, padded with a custom section of 2048 bytes, since hosts do not compress smaller files.
PROBE = b"\0asm\1\0\0\0" + b"\0\x80\x10" + bytes(2048)


def add_wasm(bundle: Bundle) -> dict[str, Asset]:
    """Add the module as it is and in gzip, with a small file that shows which of them suits the host."""
    wasm = (node_modules() / "pyodide/pyodide.asm.wasm").read_bytes()
    folder = cached("wasm", [wasm], lambda new: (new / "gz").write_bytes(gzip.compress(wasm, mtime=0)))
    return {
        "probe": bundle.add_asset("probe.wasm", PROBE),
        "plain": bundle.add_asset("pyodide.plain.wasm", wasm),
        # Not named .gz, which some hosts serve with a Content-Encoding.
        "gzip": bundle.add_asset("pyodide.asm.wasm", (folder / "gz").read_bytes()),
    }
