"""Patches Pyodide's two scripts. A patch that matches nothing fails the build."""

from pywebmcp.devtools.builder.errors import BuildError

from .scripts import esbuild

REPLACED_GLOBALS = {
    # The boot module does the downloads, so that it can check them and report failures.
    "fetch": "host.fetch",
    "WebAssembly.instantiateStreaming": "host.instantiate",
    # A page may define any of these, and Pyodide would then conclude that it is not in a browser.
    **dict.fromkeys(["process", "read", "load", "Deno", "Bun"], "undefined"),
}
# Both scripts use the browser's own Promise, for the reason that loader/native-promise.js gives.
NATIVE_PROMISE = "const Promise=(async()=>{})().constructor;"
NODE_DETECTION = "globalThis.process?.versions?.node"
SUSPENSION = "const stackState=new StackState;"
REPLACED_CODE = {
    # A page's `process` global is not Node.js.
    NODE_DETECTION: "false",
    # Python gets a new thread state when a task suspends, and boot/stack-limit.js must limit that too.
    SUSPENSION: f"{SUSPENSION}Module.onSuspend?.();",
    # Engines compile a function in parentheses while its script loads, off the page's thread.
    # These two have most of the script's code.
    "async function _createPyodideModule(": "const _createPyodideModule=(async function(",
    "return moduleRtn}": "return moduleRtn});",
    "function assignWasmExports(": "var assignWasmExports=(function(",
    "}var wasmImports={": "});var wasmImports={",
    # Linking wraps some 260 functions, which have few signatures between them.
    "var module=new WebAssembly.Module(bytes);": "var module=bySig[sig]??=new WebAssembly.Module(bytes);",
    "var convertJsFunctionToWasm=": "var bySig={},convertJsFunctionToWasm=",
}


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
    """Return pyodide.asm.mjs with its code replaced."""
    for code, replacement in REPLACED_CODE.items():
        if code.encode() not in source:
            raise _no_match("pyodide.asm.mjs", code)
        source = source.replace(code.encode(), replacement.encode())
    return NATIVE_PROMISE.encode() + source


def _replace_globals(source: bytes, replacements: dict[str, str]) -> bytes:
    defines = [f"--define:{name}={value}" for name, value in replacements.items()]
    banner = f"--banner:js={NATIVE_PROMISE}export const host={{}};"
    return esbuild({"pyodide.mjs": source}, "pyodide.mjs", banner, *defines)


def _no_match(filename: str, expression: str) -> BuildError:
    return BuildError(
        f"Pyodide's {filename} cannot be patched: it does not use `{expression}`. "
        "If the pinned Pyodide has changed, update scripts/runtime_build/patches.py. "
        "Otherwise delete the build cache and build again."
    )
