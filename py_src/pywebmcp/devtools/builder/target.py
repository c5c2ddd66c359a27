"""Names the page's Python, and gets wheels for it with the user's own pip."""

import subprocess
import sys
from pathlib import Path

from .errors import BuildError

PYTHON_VERSION = "3.14.2"
PLATFORM = "pyemscripten_2026_0_wasm32"


def download_wheels(arguments: list[str], folder: Path, failure: str) -> None:
    """Have pip put wheels that run in the browser into a folder, without their dependencies."""
    pip = [sys.executable, "-m", "pip", "download", "--disable-pip-version-check", "--no-input", "--no-deps"]
    target = ["--python-version", PYTHON_VERSION, "--platform", PLATFORM, "--only-binary", ":all:"]
    command = [*pip, *target, "--dest", str(folder), *arguments]
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if result.returncode:
        raise BuildError(f"{failure}\n{result.stderr.decode(errors='replace').strip()}")
