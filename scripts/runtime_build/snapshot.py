"""Takes the memory snapshot from which a page starts Python on later visits."""

import json
import tempfile
from pathlib import Path

from pywebmcp.devtools.builder.files import read_tree, write_tree
from pywebmcp.devtools.builder.progress import report_progress

from . import bytecode
from .cache import cached
from .sources import LOADER
from .toolchain import node_modules, program, run

PREPARE = "from pywebmcp.browser import snapshot; snapshot.prepare()"


def take_snapshot(extension: str) -> bytecode.Files:
    """Return the parts that loader/boot/snapshot-internals.js describes, given the extension's path."""
    library = bytecode.compile_library()
    trees = [library, bytecode.compile_runtime(library) / "tree"]
    job = {"pyodide": node_modules() / "pyodide", "library": bytecode.LIBRARY, "trees": trees}
    job |= {"extension": extension, "code": PREPARE}
    # Node takes a .js file for a module only below a package.json that says so.
    scripts = {
        "main.mjs": Path(__file__).with_name("make_snapshot.mjs").read_bytes(),
        "snapshot-internals.mjs": (LOADER / "boot/snapshot-internals.js").read_bytes(),
    }

    def make(output: Path) -> None:
        report_progress("Taking a snapshot of the runtime")
        with tempfile.TemporaryDirectory() as scratch:
            write_tree(Path(scratch), scripts)
            command = [program("node"), "main.mjs", json.dumps(job | {"output": output}, default=str)]
            run(command, "Pyodide could not take a snapshot.", cwd=Path(scratch))

    return read_tree(cached("snapshot", [json.dumps(job, default=str).encode(), *scripts.values()], make))
