"""Compiles the page's Python, and groups it by when a page needs it."""

import json
import zipfile
from collections.abc import Callable
from pathlib import Path

from .cache import cached, read_tree, write_tree
from .toolchain import (
    PYTHON_VERSION,
    node_modules,
    optional_wheels,
    pinned_wheels,
    program,
    report_progress,
    run,
)

HERE = Path(__file__).parent
PACKAGE = HERE.parent.parent
LIBRARY = f"/lib/python{PYTHON_VERSION.rpartition('.')[0]}"
PAGE_SUBPACKAGES = (
    "schema",
    "core",
    "mcp",
    "authoring",
    "protocol",
    "server",
    "tool_host",
    "browser",
    "compat",
)
PACKAGE_PREFIX = "site-packages/pywebmcp/"
IMPORT_ORDER = f"{PACKAGE_PREFIX}browser/import_order.json"
AUTHORING_PREFIXES = (f"{PACKAGE_PREFIX}authoring/", f"{PACKAGE_PREFIX}page.")
SERVER_PREFIXES = tuple(
    PACKAGE_PREFIX + path for path in ("server/", "mcp/", "browser/forms/", "schema/upgrade.")
)
MCP_PREFIXES = (f"{PACKAGE_PREFIX}compat/",)
HTTP_PREFIXES = (f"{PACKAGE_PREFIX}browser/http/",)
JSONSCHEMA_PREFIXES = ("site-packages/jsonschema", "site-packages/referencing")
# Only third-party packages import pydantic.v1, so it is downloaded with the installer.
INSTALLER_PREFIXES = ("site-packages/micropip", "site-packages/pydantic/v1/")
UNUSED_PREFIXES = ("site-packages/jsonschema/tests/", "site-packages/jsonschema/benchmarks/")

Files = dict[str, bytes]
"""File contents by path, relative to the interpreter's library folder."""


def page_sources() -> Files:
    """Return the part of this package that runs in a page, by its path in the package."""
    paths = [
        PACKAGE / "__init__.py",
        PACKAGE / "page.py",
        *(path for layer in PAGE_SUBPACKAGES for path in (PACKAGE / layer).rglob("*.py")),
    ]
    return {path.relative_to(PACKAGE).as_posix(): path.read_bytes() for path in sorted(paths)}


def archives() -> dict[str, list[Files]]:
    """Return the archives of each loading stage.

    Libraries and this package are in separate archives, so that visitors keep the larger, unchanged
    libraries in their caches when pywebmcp is upgraded.
    """
    compiled = compile_library()
    runtime = _compile_runtime(compiled)
    library, package = read_tree(compiled), read_tree(runtime / "tree")
    trace = json.loads((runtime / "imported.json").read_text())
    needed = set(trace["files"])
    package[IMPORT_ORDER] = json.dumps(trace["order"]).encode()

    jsonschema = _pop_matching(library, lambda name: name.startswith(JSONSCHEMA_PREFIXES))
    # This takes the server's other libraries too, because a tools file may import them without the server.
    start = _pop_matching(library, lambda name: name in needed)
    installer = _pop_matching(library, lambda name: name.startswith(INSTALLER_PREFIXES))
    server = _pop_matching(package, lambda name: name.startswith(SERVER_PREFIXES))
    authoring = _pop_matching(package, lambda name: name.startswith(AUTHORING_PREFIXES))
    optional = {stage: [read_tree(folder)] for stage, folder in compile_optional().items()}
    optional["mcp"].append(_pop_matching(package, lambda name: name.startswith(MCP_PREFIXES)))
    optional["http"] = [_pop_matching(package, lambda name: name.startswith(HTTP_PREFIXES))]
    return optional | {
        "start": [start, package],
        "server": [server],
        "jsonschema": [jsonschema],
        "authoring": [library, authoring],
        "installer": [installer],
    }


def _pop_matching(files: Files, is_wanted: Callable[[str], bool]) -> Files:
    return {name: files.pop(name) for name in list(files) if is_wanted(name)}


def compile_library() -> Path:
    """Return the standard library and the pinned wheels, as bytecode."""
    pyodide, wheels = node_modules() / "pyodide", pinned_wheels()

    def make(folder: Path) -> None:
        report_progress("Compiling the standard library (once)")
        stdlib = pyodide / "python_stdlib.zip"
        with zipfile.ZipFile(stdlib) as archive:
            archive.extractall(folder)
        _unpack_wheels(wheels, folder)
        (folder / "lib-dynload").mkdir()
        run_pyodide(stdlib, {"/out": folder}, "compile_tree('/out')")

    return cached("library", [str(pyodide).encode(), str(wheels).encode(), *_compiler_sources()], make)


def compile_optional() -> dict[str, Path]:
    """Return each optional library as bytecode, laid out like the interpreter's library."""
    pyodide, wheels_by_stage = node_modules() / "pyodide", optional_wheels()

    def make(folder: Path) -> None:
        for stage, wheels in wheels_by_stage.items():
            _unpack_wheels(wheels, folder / stage)
        call = "; ".join(f"compile_tree('/out/{stage}')" for stage in wheels_by_stage)
        run_pyodide(pyodide / "python_stdlib.zip", {"/out": folder}, call)

    compiled = cached(
        "optional", [str(pyodide).encode(), str(wheels_by_stage).encode(), *_compiler_sources()], make
    )
    return {stage: compiled / stage for stage in wheels_by_stage}


def _unpack_wheels(wheels: list[Path], library: Path) -> None:
    for wheel in wheels:
        with zipfile.ZipFile(wheel) as archive:
            names = [name for name in archive.namelist() if _is_used(f"site-packages/{name}")]
            archive.extractall(library / "site-packages", names)


def _is_used(name: str) -> bool:
    if ".dist-info/" in name:
        # micropip and `importlib.metadata` read this file to see what is installed.
        return name.endswith("/METADATA")
    return not name.startswith(UNUSED_PREFIXES) and not name.endswith((".pyi", "py.typed"))


def _compile_runtime(library: Path) -> Path:
    """Return a folder with this package's bytecode in `tree`, and what it imports in `imported.json`."""
    sources = {PACKAGE_PREFIX + name: content for name, content in page_sources().items()}
    modules = [
        name.removeprefix("site-packages/").removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        for name in sources
        if not name.startswith(AUTHORING_PREFIXES + MCP_PREFIXES + HTTP_PREFIXES)
    ]

    def make(folder: Path) -> None:
        report_progress("Compiling the runtime")
        write_tree(folder / "tree", sources)
        # As in a page, the library is a folder, and the zip file that Pyodide asks for is empty.
        (folder / "empty.zip").touch()
        call = f"compile_tree('/out/tree'); trace_imports('/out/tree', {modules!r}, '/out/imported.json')"
        run_pyodide(folder / "empty.zip", {LIBRARY: library, "/out": folder}, call)

    return cached("runtime", [library.name.encode(), str(list(sources)).encode(), *sources.values()], make)


def _compiler_sources() -> list[bytes]:
    """Return the code that does the compiling, so that a change to it invalidates the cache."""
    return [(HERE / name).read_bytes() for name in ("bytecode.py", "in_pyodide.py", "run_pyodide.mjs")]


def run_pyodide(stdlib: Path, mounts: dict[str, Path], call: str) -> None:
    """Run code in the page's interpreter, after in_pyodide.py. `mounts` has folders by their paths in it."""
    job = {
        "pyodide": node_modules() / "pyodide",
        "stdlib": stdlib,
        "library": LIBRARY,
        "mounts": mounts,
        "call": call,
    }
    command = [program("node"), str(HERE / "run_pyodide.mjs"), json.dumps(job, default=str)]
    run(command, "Pyodide could not compile the page's Python.")
