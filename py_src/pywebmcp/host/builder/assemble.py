"""Puts a bundle together: the interpreter, the wheels, the on-demand modules and the entry scripts."""

import json
from collections.abc import Iterable
from pathlib import Path

from pywebmcp.core import templates
from pywebmcp.core.version import VERSION

from . import bytecode
from .dependencies import resolve
from .distribution import LOADER, WHEEL_NAME, licences, own_wheel
from .interpreter import add_interpreter
from .output import Bundle
from .recording.records import record
from .scripts import bundle_script, terser
from .toolchain import optional_wheels, pinned_wheels, program

# The page reads this file to find the bundled wheels for each requirement.
WHEEL_INDEX = f"{bytecode.PACKAGE_PREFIX}browser/wheels.json"


def assemble(tools: Iterable[Path] = ()) -> Bundle:
    """Return the bundle, with the wheels that these tools files ask for and a record of what they declare."""
    # Report a missing Node.js before anything is downloaded.
    program("node")
    bundle = Bundle()
    tools = list(tools)
    required = resolve(tools)

    wheels = {WHEEL_NAME: own_wheel()}
    wheels |= {wheel.filename: wheel.content for needed in required.values() for wheel in needed}
    paths = {name: bundle.add(name, content) for name, content in wheels.items()}
    index = {text: [paths[wheel.filename] for wheel in needed] for text, needed in required.items()}
    pinned = {
        path.name: path.read_bytes()
        for paths in [pinned_wheels(), *optional_wheels().values()]
        for path in paths
    }
    bundle.add("LICENSES.txt", licences(wheels | pinned))

    boot = add_interpreter(bundle, {WHEEL_INDEX: json.dumps(index).encode()})

    def add_module(name: str, entry: str, **constants: object) -> str:
        return bundle.add(name, bundle_script(LOADER, entry, "esm", **constants))

    worker = add_module("worker.js", "workers/worker.js", BOOT_PATH=boot)
    workers = add_module("workers.js", "workers/index.js", WORKER_PATH=worker)
    runtime = add_module("runtime.js", "runtime/index.js", BOOT_PATH=boot, WORKERS_PATH=workers)
    sharing = add_module("sharing.js", "sharing/index.js")
    records = record(tools, required)
    records_path = add_module("records.js", "records/index.js", RECORDS=records) if records else ""
    constants = {
        "RUNTIME_PATH": runtime,
        "SHARING_PATH": sharing,
        "RECORDS_PATH": records_path,
        "VERSION": VERSION,
        "REFUSED_URI": templates.REFUSED.pattern,
    }
    # Every visitor downloads the classic script, so terser shrinks it further. The module skips terser,
    # because the site's own bundler reads it.
    bundle.add_entry("webmcp.js", terser(bundle_script(LOADER, "classic.js", "iife", **constants)))
    module = bundle_script(LOADER, "module.js", "esm", **constants)
    # Some hosts, such as nginx, serve .mjs with a type that browsers refuse.
    for name in ("webmcp.mjs", "webmcp.module.js"):
        bundle.add_entry(name, module)
    bundle.add_entry("webmcp.d.ts", (LOADER / "webmcp.d.ts").read_text("utf-8").encode())
    # TypeScript looks for a script's types under the script's own name.
    for name in ("webmcp.d.mts", "webmcp.module.d.ts"):
        bundle.add_entry(name, b'export * from "./webmcp.js";\n')
    return bundle
