"""Compiles the page's Python, and groups it by when a page needs it."""

import json
import tempfile
import zipfile
from pathlib import Path

from pywebmcp.core.stages import STAGES, StageName
from pywebmcp.devtools.builder.files import read_tree, write_tree
from pywebmcp.devtools.builder.progress import report_progress
from pywebmcp.devtools.builder.target import PYTHON_VERSION

from .cache import cached
from .sources import page_sources
from .toolchain import node_modules, pinned_wheels, program, run

HERE = Path(__file__).parent
LIBRARY = f"/lib/python{PYTHON_VERSION.rpartition('.')[0]}"
PACKAGE_PREFIX = "site-packages/pywebmcp/"
IMPORT_ORDER = f"{PACKAGE_PREFIX}browser/import_order.json"
UNUSED_PREFIXES = ("jsonschema/tests/", "jsonschema/benchmarks/")

Files = dict[str, bytes]
"""File contents by path, relative to the interpreter's library folder."""


def archives() -> dict[StageName, list[Files]]:
    """Return the archives of each stage.

    Libraries and this package are in separate archives, so that visitors keep the larger, unchanged
    libraries in their caches when pywebmcp is upgraded.
    """
    compiled = compile_library()
    runtime = compile_runtime(compiled)
    trace = json.loads((runtime / "imported.json").read_text())
    needed_by: dict[str, StageName] = dict.fromkeys(trace["authoring_files"], "authoring")
    needed_by |= dict.fromkeys(trace["files"], "start")
    library: dict[StageName, Files] = {stage: {} for stage in STAGES}
    package: dict[StageName, Files] = {stage: {} for stage in STAGES}
    for name, content in read_tree(compiled).items():
        rest: StageName = "authoring" if name.startswith("site-packages/") else "stdlib"
        library[_stage_of(name, default=needed_by.get(name, rest))][name] = content
    for name, content in read_tree(runtime / "tree").items():
        package[_stage_of(name, default="start")][name] = content
    order = trace["order"] | {"deferred": [_module_name(name) for name in library["stdlib"]]}
    package["start"][IMPORT_ORDER] = json.dumps(order).encode()
    return {stage: [files for files in (library[stage], package[stage]) if files] for stage in STAGES}


def _module_name(path: str) -> str:
    return path.removeprefix("site-packages/").rpartition(".")[0].removesuffix("/__init__").replace("/", ".")


def _stage_of(path: str, default: StageName) -> StageName:
    for name, stage in STAGES.items():
        if any(path.startswith(f"site-packages/{start}") for start in stage.paths):
            return name
    return default


def compile_library() -> Path:
    """Return the standard library and the pinned wheels, as bytecode."""
    pyodide, wheels = node_modules() / "pyodide", pinned_wheels()

    def make(folder: Path) -> None:
        report_progress("Compiling the standard library (once)")
        with zipfile.ZipFile(pyodide / "python_stdlib.zip") as archive:
            archive.extractall(folder)
        for wheel in wheels:
            with zipfile.ZipFile(wheel) as archive:
                names = [name for name in archive.namelist() if _is_used(name)]
                archive.extractall(folder / "site-packages", names)
        (folder / "lib-dynload").mkdir()
        run_pyodide("compile_tree('/out')", {"/out": folder})

    return cached("library", [str(pyodide).encode(), str(wheels).encode(), *_compiler_sources()], make)


def _is_used(name: str) -> bool:
    if ".dist-info/" in name:
        # micropip and `importlib.metadata` read this file to see what is installed.
        return name.endswith("/METADATA")
    return not name.startswith(UNUSED_PREFIXES) and not name.endswith((".pyi", "py.typed"))


def compile_runtime(library: Path) -> Path:
    """Return a folder with this package's bytecode in `tree`, and what it imports in `imported.json`."""
    sources = {PACKAGE_PREFIX + name: content for name, content in page_sources().items()}
    modules = [
        _module_name(name) for name in sources if _stage_of(name, default="start") in ("start", "server")
    ]
    imports = {name: stage.imports for name, stage in STAGES.items()}

    def make(folder: Path) -> None:
        report_progress("Compiling the runtime")
        write_tree(folder / "tree", sources)
        call = f"compile_tree('/out/tree'); trace_imports('/out', {imports!r}, {modules!r})"
        run_pyodide(call, {LIBRARY: library, "/out": folder})

    return cached("runtime", [bytes(library), str(list(sources)).encode(), *sources.values()], make)


def _compiler_sources() -> list[bytes]:
    """Return the code that does the compiling, so that a change to it invalidates the cache."""
    return [(HERE / name).read_bytes() for name in ("bytecode.py", "in_pyodide.py", "run_pyodide.mjs")]


def run_pyodide(call: str, mounts: dict[str, Path]) -> None:
    """Run code in the page's interpreter, after in_pyodide.py. `mounts` has folders by their paths in it."""
    pyodide = node_modules() / "pyodide"
    with tempfile.TemporaryDirectory() as scratch:
        # As in a page, the compiled library is a folder, and the zip file that Pyodide asks for is empty.
        empty = Path(scratch, "empty.zip")
        empty.touch()
        stdlib = empty if LIBRARY in mounts else pyodide / "python_stdlib.zip"
        job = {"pyodide": pyodide, "stdlib": stdlib, "library": LIBRARY, "mounts": mounts, "call": call}
        command = [program("node"), str(HERE / "run_pyodide.mjs"), json.dumps(job, default=str)]
        run(command, "Pyodide could not compile the page's Python.")
