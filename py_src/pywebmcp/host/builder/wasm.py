"""Adds the interpreter's WebAssembly to a bundle, as loader/runtime/wasm.js loads it."""

from .output import Asset, Bundle
from .toolchain import node_modules


def add_wasm(bundle: Bundle) -> Asset:
    return bundle.add_asset("pyodide.asm.wasm", (node_modules() / "pyodide/pyodide.asm.wasm").read_bytes())
