"""Runs tools files in a child of this Python. Starts again without a file that ends it."""

import contextlib
import io
import json
import os
import pickle
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

from pywebmcp.authoring import sources
from pywebmcp.tool_host.packages import naming_text

from ..dependencies import OWN_PACKAGES
from ..runtime import mcp_types_wheel, pinned_packages
from ..wheels import Wheel
from .messages import HOST, Job, Outcome, ToolsFile

TIME_LIMIT_SECONDS = 30
"""For each file."""
# A page has these too. The child takes them from this machine, since pydantic's core is native code.
LIBRARIES = """
    pywebmcp pydantic pydantic_core annotated_types typing_extensions typing_inspection
    jsonschema jsonschema_specifications referencing rpds attr attrs
"""
# In a server that embeds Python, such as uWSGI, `sys.executable` is the server.
PYTHON = shutil.which(f"{sys.exec_prefix}/bin/python3.{sys.version_info.minor}") or sys.executable
# The options leave out site-packages and the script's folder.
COMMAND = [PYTHON, "-S", "-P", "-X", "utf8", str(Path(__file__).parent / "inside/start.py")]
# A fixed seed keeps the order of sets the same from build to build.
ENVIRONMENT = {"PYTHONHASHSEED": "0", "TZ": "UTC"}


def run_files(contents: Mapping[Path, bytes], wheels: Mapping[str, list[Wheel]]) -> list[Outcome]:
    """Return the outcome of each file, in order."""
    files = [_describe_file(path, content, wheels) for path, content in contents.items()]
    needed = [Wheel.read(mcp_types_wheel()), *(wheel for each in wheels.values() for wheel in each)]
    modules = [*LIBRARIES.split(), *(name for file in files for name in file["native_modules"])]
    job: Job = {
        "files": files,
        "wheels": {wheel.name: wheel.content for wheel in needed if _is_pure(wheel)},
        "installed": {
            name: str(Path(spec.origin).absolute().parents[bool(spec.submodule_search_locations)])
            for name in modules
            if (spec := find_spec(name)) and spec.origin
        },
        "page_pydantic": next(str(wheel.version) for wheel in pinned_packages() if wheel.name == "pydantic"),
        "time_limit": TIME_LIMIT_SECONDS,
    }
    outcomes: dict[int, Outcome] = {}
    while len(outcomes) < len(files):
        outcomes |= _read_outcomes(_run_child(job), len(files))
        for index, outcome in outcomes.items():
            files[index]["skip"] = outcome["type"] != "recorded"
    return [outcomes[index] for index in range(len(files))]


def _is_pure(wheel: Wheel) -> bool:
    """Native code does not count if its source is beside it, as mypyc and Cython leave it."""
    names = zipfile.ZipFile(io.BytesIO(wheel.content)).namelist()
    native = [name for name in names if name.endswith(".so") and "__mypyc" not in name]
    return not wheel.shared_libraries and all(f"{name.partition('.')[0]}.py" in names for name in native)


def _describe_file(path: Path, content: bytes, wheels: Mapping[str, list[Wheel]]) -> ToolsFile:
    source = sources.decode(content, str(path))
    requirements = [OWN_PACKAGES, *sources.requirements(source, str(path))]
    needed = [wheel for text in requirements for wheel in wheels.get(text, ())]
    texts = [naming_text(io.BytesIO(wheel.content), is_own=wheel.is_own) for wheel in needed]
    return {
        "name": path.name,
        "source": source,
        "wheels": [wheel.name for wheel in needed if _is_pure(wheel)],
        "native_modules": [
            name for each in needed if not _is_pure(each) for name in each.top_level_modules()
        ],
        "libraries_text": " ".join([source, *texts]),
        "skip": False,
    }


def _run_child(job: Job) -> str:
    with (
        tempfile.TemporaryDirectory(prefix=HOST) as folder,
        subprocess.Popen(
            COMMAND,
            cwd=folder,
            # On Windows, Python cannot start without this variable.
            env=ENVIRONMENT | {name: os.environ[name] for name in ["SYSTEMROOT"] if name in os.environ},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            # The child outlives a signal to the build's process group, to delete its folder.
            start_new_session=True,
        ) as child,
    ):
        assert child.stdin and child.stdout  # noqa: PT018
        try:
            with contextlib.suppress(BrokenPipeError):
                child.stdin.write(pickle.dumps(job))
            return child.stdout.read().decode(errors="replace")
        finally:
            child.kill()


def _read_outcomes(output: str, count: int) -> dict[int, Outcome]:
    """The child writes a file's index as it begins, and again with its outcome. faulthandler may follow."""
    outcomes = {int(index): text for index, text in re.findall(r"(?m)^file (\d+):(.*)\n", output)}
    if not outcomes:
        reason = f"{PYTHON} could not run the recorder.\n{output.strip()}"
        return {index: {"type": "not_recorded", "reason": reason, "line": None} for index in range(count)}
    place = re.search(rf'File "https://{HOST}/{max(outcomes)}/.*", line (\d+)', output)
    timed_out = "\nTimeout (" in output
    cause = f"did not finish in {TIME_LIMIT_SECONDS} seconds" if timed_out else "ended the interpreter"
    line = int(place[1]) if place else None
    ended: Outcome = {"type": "not_recorded", "reason": f"its top level {cause}.", "line": line}
    return {index: json.loads(text) if text.strip() else ended for index, text in outcomes.items()}
