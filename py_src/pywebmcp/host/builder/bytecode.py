"""Compiles the page's Python, and sorts it by when a page needs it."""

import json
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .cache import cached, read_tree
from .toolchain import PYTHON_VERSION, node_modules, pinned_wheels, program, run, say

HERE = Path(__file__).parent
PACKAGE = HERE.parent.parent
LIBRARY = f"/lib/python{PYTHON_VERSION.rpartition('.')[0]}"
LAYERS = ("core", "mcp", "authoring", "browser")
OURS = "site-packages/pywebmcp/"
FOR_PYTHON_TOOLS = (f"{OURS}authoring/", f"{OURS}browser/scripts.")
# Only other packages still import the first version of pydantic.
FOR_INSTALLER = ("site-packages/micropip", "site-packages/pydantic/v1/")
SCHEMAS = "site-packages/jsonschema_specifications/"
NEVER_USED = ("site-packages/jsonschema/tests/", "site-packages/jsonschema/benchmarks/")

Files = dict[str, bytes]
"""Contents by path, below the interpreter's library folder."""


@dataclass
class Archives:
    """Each stage is a list, so that a new pywebmcp leaves the larger, unchanged files in visitors' caches."""

    start: list[Files]
    authoring: list[Files]
    installer: list[Files]


def page_sources() -> Files:
    """Return the part of this package that runs in a page, by its path in the package."""
    paths = [PACKAGE / "__init__.py", *(path for layer in LAYERS for path in (PACKAGE / layer).rglob("*.py"))]
    return {path.relative_to(PACKAGE).as_posix(): path.read_bytes() for path in sorted(paths)}


def archives() -> Archives:
    compiled = _compile_library()
    runtime = _compile_runtime(compiled)
    library, ours = read_tree(compiled), read_tree(runtime / "tree")
    needed = set(json.loads((runtime / "imported.json").read_text()))

    start = _take(library, lambda name: name in needed or name.startswith(SCHEMAS))
    installer = _take(library, lambda name: name.startswith(FOR_INSTALLER))
    authoring = _take(ours, lambda name: name.startswith(FOR_PYTHON_TOOLS))
    return Archives([start, ours], [library, authoring], [installer])


def _take(files: Files, is_wanted: Callable[[str], bool]) -> Files:
    return {name: files.pop(name) for name in list(files) if is_wanted(name)}


def _compile_library() -> Path:
    """Return the standard library and the pinned wheels, as bytecode."""
    pyodide, wheels = node_modules() / "pyodide", pinned_wheels()

    def make(folder: Path) -> None:
        say("Compiling the standard library (once)")
        stdlib = pyodide / "python_stdlib.zip"
        with zipfile.ZipFile(stdlib) as archive:
            archive.extractall(folder)
        for wheel in wheels:
            with zipfile.ZipFile(wheel) as archive:
                names = [name for name in archive.namelist() if _is_used(f"site-packages/{name}")]
                archive.extractall(folder / "site-packages", names)
        (folder / "lib-dynload").mkdir()
        _run_pyodide(stdlib, {"/out": folder}, "compile_tree('/out')")

    return cached("library", [str(pyodide).encode(), str(wheels).encode(), *_recipe()], make)


def _is_used(name: str) -> bool:
    if ".dist-info/" in name:
        # It tells micropip, and packages that ask for a version, what is installed.
        return name.endswith("/METADATA")
    return not name.startswith(NEVER_USED) and not name.endswith((".pyi", "py.typed"))


def _compile_runtime(library: Path) -> Path:
    """Return our own bytecode in `tree`, and in `imported.json` the library files that starting it takes."""
    sources = {OURS + name: content for name, content in page_sources().items()}
    modules = [
        name.removeprefix("site-packages/").removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        for name in sources
        if not name.startswith(FOR_PYTHON_TOOLS)
    ]

    def make(folder: Path) -> None:
        say("Compiling the runtime")
        for name, content in sources.items():
            path = folder / "tree" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        # As in a page, the library is a folder, and the zip file that Pyodide asks for is empty.
        (folder / "empty.zip").touch()
        call = f"compile_tree('/out/tree'); trace('/out/tree', {modules!r}, '/out/imported.json')"
        _run_pyodide(folder / "empty.zip", {LIBRARY: library, "/out": folder}, call)

    return cached("runtime", [library.name.encode(), str(list(sources)).encode(), *sources.values()], make)


def _recipe() -> list[bytes]:
    return [(HERE / name).read_bytes() for name in ("bytecode.py", "in_pyodide.py", "run_pyodide.mjs")]


def _run_pyodide(stdlib: Path, mounts: dict[str, Path], call: str) -> None:
    job = {
        "pyodide": node_modules() / "pyodide",
        "stdlib": stdlib,
        "library": LIBRARY,
        "mounts": mounts,
        "call": call,
    }
    command = [program("node"), str(HERE / "run_pyodide.mjs"), json.dumps(job, default=str)]
    run(command, "Pyodide could not compile the page's Python under Node.js, which must be 18 or later.")
