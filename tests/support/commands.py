"""Runs `pywebmcp demo` as a user does."""

import contextlib
import re
import subprocess
import sys
from pathlib import Path

PYWEBMCP = Path(sys.executable).with_name("pywebmcp")


@contextlib.contextmanager
def demo(*arguments, command=PYWEBMCP, **options):
    """Yield the address that the command prints."""
    line = [command, "demo", "--port", "0", *arguments]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.terminate()
