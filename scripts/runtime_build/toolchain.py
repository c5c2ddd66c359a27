"""Gets the pinned downloads with the user's own npm and pip, and runs the programs that a build needs."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from platform import machine

from pywebmcp.devtools.builder.errors import BuildError
from pywebmcp.devtools.builder.progress import report_progress
from pywebmcp.devtools.builder.target import download_wheels

from .cache import cached

PINS = Path(__file__).parent / "pins"
OLDEST_NODE = 18
NEEDS_NODE = f"Making pywebmcp's runtime from its source needs Node.js {OLDEST_NODE} or later, with npm"


def program(name: str) -> str:
    """Return the path of `node` or `npm`."""
    path = shutil.which(name)
    if path is None:
        raise BuildError(f"{NEEDS_NODE}, and PATH has no {name}: install it from https://nodejs.org.")
    return path


def check_node() -> None:
    """Raise a `BuildError` if Node.js is missing or too old."""
    version = run([program("node"), "--version"], "Node.js did not start.").decode(errors="replace")
    major = re.search(r"v(\d+)\.", version)
    if major and int(major[1]) < OLDEST_NODE:
        raise BuildError(f"{NEEDS_NODE}, and PATH has {version.strip()}: upgrade it from https://nodejs.org.")


def run(command: list[str], failure: str, *, cwd: Path | None = None) -> bytes:
    """Return a program's output, or raise a `BuildError` with `failure` and the program's stderr."""
    result = subprocess.run(command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if result.returncode:
        raise BuildError(f"{failure}\n{result.stderr.decode(errors='replace').strip()}")
    return result.stdout


def node_modules() -> Path:
    """Return a folder with Pyodide and the minifiers, which npm has checked against their hashes."""

    def install(folder: Path) -> None:
        npm = program("npm")
        report_progress("Downloading Pyodide, esbuild and terser with npm (about 10 MB, once)")
        for name in ("package.json", "package-lock.json"):
            shutil.copyfile(PINS / name, folder / name)
        run(
            [npm, "ci", "--ignore-scripts", "--include=optional", "--no-audit", "--no-fund"],
            "npm could not download the build's tools. Check the network and npm's registry setting.",
            cwd=folder,
        )

    host = f"{sys.platform} {machine()}".encode()
    inputs = [(PINS / "package-lock.json").read_bytes(), host]
    return cached("npm", inputs, install) / "node_modules"


def pinned_wheels() -> list[Path]:
    """Return the wheels that every bundle holds, which pip has checked against their hashes."""
    pins = PINS / "wheels.txt"

    def download(folder: Path) -> None:
        report_progress("Downloading jsonschema, pydantic and micropip with pip (about 2 MB, once)")
        download_wheels(
            ["--require-hashes", "--requirement", str(pins)],
            folder,
            "pip could not download the wheels for the page. Check the network and pip's index setting.",
        )

    return sorted(cached("wheels", [pins.read_bytes()], download).glob("*.whl"))
