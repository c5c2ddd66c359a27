"""Builds an earlier commit's bundle with that commit's own builder, once."""

import subprocess
import sys
import tempfile
from pathlib import Path

from runtime_build.cache import cached
from support.site import ROOT


def baseline_bundle(commit: str, tools_file: Path) -> Path:
    """`commit` is a full hash, since a name may come to mean another commit."""

    def build(bundle: Path) -> None:
        with tempfile.TemporaryDirectory() as folder:
            for command in (
                ["git", "clone", "--quiet", "--no-checkout", ROOT, "."],
                ["git", "checkout", "--quiet", "--detach", commit],
                [sys.executable, "-m", "venv", ".venv"],
                [".venv/bin/pip", "install", "--quiet", "--editable", "."],
                [".venv/bin/pywebmcp", "build", bundle, "--tools", tools_file],
            ):
                subprocess.run(command, cwd=folder, stdout=sys.stderr, check=True)

    return cached("baseline", [commit.encode(), tools_file.read_bytes()], build)
