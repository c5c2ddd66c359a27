"""A clone makes its runtime again when it must, and only then."""

import os
import shutil
import subprocess
import sys

import pytest

from pywebmcp.devtools.builder.files import read_tree
from support.site import ROOT


@pytest.fixture
def clone(bundle, tmp_path):
    """A copy of this clone, whose runtime is up to date."""
    folder = tmp_path / "clone"
    for name in ("py_src", "loader", "scripts"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("pyproject.toml", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    return folder


def start_build(clone, out, **environment):
    command = [sys.executable, "-c", "from pywebmcp.devtools.cli import main; exit(main())", "build", out]
    environment = {**os.environ, "PYTHONPATH": str(clone / "py_src"), **environment}
    return subprocess.Popen(command, cwd=clone, env=environment, stderr=subprocess.PIPE, text=True)


def finish(build):
    errors = build.communicate()[1]
    return build.returncode, errors


def edit(clone):
    script = clone / "loader/sharing/index.js"
    script.write_text(script.read_text() + "globalThis.wasEdited = true;")


def test_two_builds_at_once_after_an_edit_both_get_the_new_runtime_alone(clone, bundle):
    edit(clone)
    builds = [start_build(clone, out) for out in ("one", "two")]
    assert [finish(build) for build in builds] == [(0, "")] * 2
    [sharing] = clone.glob("one/runtime/*/sharing.js")
    assert "wasEdited" in sharing.read_text()
    assert read_tree(clone / "one") == read_tree(clone / "two")
    assert len(read_tree(clone / "one")) == len(read_tree(bundle))


def test_a_runtime_that_lost_a_file_is_made_again(clone, bundle):
    next(clone.glob("py_src/pywebmcp/static/webmcp/runtime/*/boot.js")).unlink()
    assert finish(start_build(clone, "out")) == (0, "")
    assert read_tree(clone / "out") == read_tree(bundle)


def test_node_is_needed_only_after_an_edit_and_one_sentence_says_so(clone, tmp_path):
    assert finish(start_build(clone, "out", PATH=str(tmp_path))) == (0, "")
    edit(clone)
    status, errors = finish(start_build(clone, "out", PATH=str(tmp_path)))
    assert status == 1
    assert "needs Node.js 18 or later, with npm, and PATH has no node" in errors.splitlines()[0]

    (tmp_path / "node").write_text("#!/bin/sh\necho v16.20.2\n")
    (tmp_path / "node").chmod(0o755)
    assert "and PATH has v16.20.2" in finish(start_build(clone, "out", PATH=str(tmp_path)))[1]
