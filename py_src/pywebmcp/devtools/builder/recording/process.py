"""Runs tools files in Pyodide under Node.js, with a time limit. Starts again without a file that ends it."""

import io
import json
import os
import subprocess
import tempfile
import threading
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from pywebmcp.authoring import sources
from pywebmcp.tool_host.packages import naming_text

from .. import bytecode
from ..cache import read_tree, write_tree
from ..dependencies import OWN_PACKAGES
from ..errors import BuildError
from ..toolchain import node_modules, program, run
from ..wheels import Wheel, install_order
from .messages import Event, Outcome, ToolsFile, not_recorded

HERE = Path(__file__).parent
SHARED_LIBRARIES = "usr/lib"
"""Where Pyodide's dynamic linker looks, from the root."""
TIME_LIMIT_SECONDS = 30
"""For each file. The interpreter's start does not count."""
UNSETTLED_AWAIT_STATUS = 13
"""run.mjs exits with this status when nothing is left that could end an `await`."""


def run_files(contents: Mapping[Path, bytes], wheels: Mapping[str, list[Wheel]]) -> list[Outcome]:
    """Return the outcome of each file, in order."""
    files = [_describe_file(path, content, wheels) for path, content in contents.items()]
    outcomes: dict[int, Outcome] = {}
    if not files:
        return []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_tree(folder / "root", _file_system(wheel for needed in wheels.values() for wheel in needed))
        # As in a page, the library is a folder, and the zip file that Pyodide asks for is empty.
        (folder / "empty.zip").touch()
        while len(outcomes) < len(files):
            outcomes |= _run_interpreter(folder, files)
            for index, outcome in outcomes.items():
                files[index]["skip"] = outcome["type"] == "not_recorded"
    return [outcomes[index] for index in range(len(files))]


def _describe_file(path: Path, content: bytes, wheels: Mapping[str, list[Wheel]]) -> ToolsFile:
    source = sources.decode(content, str(path))
    requirements = sources.requirements(source, str(path))
    needed = [wheel for text in [OWN_PACKAGES, *requirements] for wheel in wheels.get(text, ())]
    texts = [naming_text(io.BytesIO(wheel.content), is_own=wheel.is_own) for wheel in needed]
    return {
        "name": path.name,
        "source": source,
        "has_requirements": bool(requirements),
        "wheels": [f"/wheels/{wheel.filename}" for wheel in needed],
        "libraries_text": " ".join([source, *texts]),
        "skip": False,
    }


def _file_system(wheels: Iterable[Wheel]) -> dict[str, bytes]:
    """Return what the interpreter needs beside the library, by its path from the root."""
    own = HERE.relative_to(bytecode.PACKAGE).as_posix()
    package = bytecode.page_sources() | {f"{own}/{name}": code for name, code in read_tree(HERE).items()}
    prefix = f"{bytecode.LIBRARY}/{bytecode.PACKAGE_PREFIX}".removeprefix("/")
    files = {prefix + name: code for name, code in package.items()}
    for archive in install_order(wheels):
        if isinstance(archive, Wheel):
            files[f"wheels/{archive.filename}"] = archive.content
        else:
            with zipfile.ZipFile(io.BytesIO(archive.content)) as libraries:
                names = [name for name in libraries.namelist() if not name.endswith("/")]
                files |= {f"{SHARED_LIBRARIES}/{Path(name).name}": libraries.read(name) for name in names}
    return files


def _run_interpreter(folder: Path, files: list[ToolsFile]) -> dict[int, Outcome]:
    """Return the outcomes of the files that one interpreter gets to, by index."""
    job = {
        "pyodide": node_modules() / "pyodide",
        "stdlib": folder / "empty.zip",
        "library": bytecode.LIBRARY,
        "copies": {bytecode.LIBRARY: bytecode.compile_library(), "/": folder / "root"},
        "files": files,
    }
    (folder / "job.json").write_text(json.dumps(job, default=str))
    # The `node` on PATH may be a version manager's script, which needs the environment.
    node = run([program("node"), "-p", "process.execPath"], "Node.js did not start.").decode().strip()
    with (
        (folder / "errors.txt").open("wb") as errors,
        subprocess.Popen(
            [node, HERE / "run.mjs", "job.json"],
            cwd=folder,
            # On Windows, Node.js cannot start without this variable.
            env={name: os.environ[name] for name in ["SYSTEMROOT"] if name in os.environ},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
        ) as process,
    ):
        try:
            outcomes = _follow(process)
        finally:
            process.kill()
    if not outcomes:
        output = (folder / "errors.txt").read_text("utf-8", errors="replace").strip()
        raise BuildError(f"Pyodide did not start, so no tools file could be recorded.\n{output}")
    return outcomes


def _follow(process: "subprocess.Popen[bytes]") -> dict[int, Outcome]:
    """Read the interpreter's events until it ends, and end it if a file takes too long."""
    assert process.stdout
    outcomes: dict[int, Outcome] = {}
    index: int | None = None
    line: int | None = None
    timed_out = threading.Event()

    def stop() -> None:
        timed_out.set()
        process.kill()

    timer = threading.Timer(TIME_LIMIT_SECONDS, stop)
    try:
        for text in process.stdout:
            if not text.endswith(b"\n"):
                break
            event: Event = json.loads(text)
            if event["type"] == "started":
                index, line = event["index"], None
                timer.cancel()
                timer = threading.Timer(TIME_LIMIT_SECONDS, stop)
                timer.start()
            elif event["type"] == "line":
                line = event["line"]
            elif index is not None:
                outcomes[index] = event
        status = process.wait()
    finally:
        timer.cancel()

    # os._exit(0) also gives status 0, but leaves its file without an outcome.
    if index is None or (status == 0 and index in outcomes):
        return outcomes
    if timed_out.is_set():
        reason = f"its top level did not finish in {TIME_LIMIT_SECONDS} seconds."
    elif status == UNSETTLED_AWAIT_STATUS:
        reason = "its top level awaits something that never happens."
    else:
        reason = "its top level ended the interpreter."
    if index not in outcomes or outcomes[index]["type"] == "recorded":
        outcomes[index] = not_recorded(reason, line)
    return outcomes
