"""Patches Pyodide's two scripts. A patch that matches nothing fails the build."""

from .errors import BuildError
from .scripts import esbuild

REPLACED_GLOBALS = {
    # The boot module does the downloads, so that it can check them and report failures.
    "fetch": "host.fetch",
    "WebAssembly.instantiateStreaming": "host.instantiate",
    # A page may define any of these, and Pyodide would then conclude that it is not in a browser.
    **dict.fromkeys(["process", "read", "load", "Deno", "Bun"], "undefined"),
}
NODE_DETECTION = "globalThis.process?.versions?.node"


def patch_pyodide(source: bytes) -> bytes:
    """Return pyodide.mjs with its globals replaced, and with a `host` export for the boot module to fill."""
    # esbuild does not report a --define that matches nothing, so a first run puts a marker at each match.
    markers = {name: f"__pywebmcp_patch_{index}__" for index, name in enumerate(REPLACED_GLOBALS)}
    marked = _replace_globals(source, markers)
    for name, marker in markers.items():
        if marker.encode() not in marked:
            raise _no_match("pyodide.mjs", name)
    return _replace_globals(source, REPLACED_GLOBALS)


def patch_emscripten(source: bytes) -> bytes:
    """Return pyodide.asm.mjs, changed so that it does not mistake a page's `process` global for Node.js."""
    if NODE_DETECTION.encode() not in source:
        raise _no_match("pyodide.asm.mjs", NODE_DETECTION)
    return source.replace(NODE_DETECTION.encode(), b"false")


def _replace_globals(source: bytes, replacements: dict[str, str]) -> bytes:
    defines = [f"--define:{name}={value}" for name, value in replacements.items()]
    return esbuild({"pyodide.mjs": source}, "pyodide.mjs", "--banner:js=export const host={};", *defines)


def _no_match(filename: str, expression: str) -> BuildError:
    return BuildError(
        f"Pyodide's {filename} cannot be patched: it does not use `{expression}`. "
        "If the pinned Pyodide has changed, update pywebmcp/host/builder/patches.py. "
        "Otherwise delete the build cache and build again."
    )
