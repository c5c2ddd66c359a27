"""The build cache: damage, killed and concurrent builds, and awkward paths."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from pywebmcp.devtools.builder.errors import BuildError
from pywebmcp.devtools.builder.files import read_tree, write_tree
from runtime_build import bytecode, toolchain
from runtime_build.cache import cached
from support.site import ROOT

FILES = {"a": b"whole", "folder/b": b"also whole"}
UNENDING_STEP = """
from runtime_build.cache import cached
cached("step", [b"input"], lambda folder: (print(folder, flush=True), input()))
"""


@pytest.fixture
def cache(tmp_path, monkeypatch):
    folder = tmp_path / "cache (x86) 100%41 #1 & é"
    monkeypatch.setenv("PYWEBMCP_CACHE", str(folder))
    return folder


def build_step():
    return cached("step", [b"input"], lambda folder: write_tree(folder, FILES))


@pytest.mark.parametrize(
    "damage",
    [
        lambda entry: (entry / "a").write_bytes(b"who"),
        lambda entry: (entry / "a").rename(entry / "c"),
        lambda entry: (entry / "extra").touch(),
        lambda entry: shutil.rmtree(entry / "folder"),
        lambda entry: shutil.rmtree(entry),
    ],
    ids=["truncated", "renamed", "added", "missing", "emptied"],
)
def test_a_damaged_entry_is_made_again_once(cache, damage):
    entry = build_step()
    damage(entry)
    assert read_tree(build_step()) == FILES
    assert cached("step", [b"input"], lambda _: pytest.fail("It was made again.")) == entry


def test_a_step_that_fails_leaves_nothing_in_the_cache(cache):
    def fail(folder):
        (folder / "half").touch()
        raise BuildError

    with pytest.raises(BuildError):
        cached("step", [b"input"], fail)
    assert list(cache.glob("*/*")) == []


def test_concurrent_builds_of_a_step_share_one_result(cache):
    both_started = Barrier(2)

    def make(folder):
        write_tree(folder, FILES)
        both_started.wait()

    with ThreadPoolExecutor(2) as pool:
        [folder] = set(pool.map(lambda _: cached("step", [b"input"], make), range(2)))
    assert read_tree(folder) == FILES
    assert list(cache.glob("*/*")) == [folder.parent]


def test_what_a_killed_build_leaves_is_not_used_and_is_cleared_once_it_is_old(cache):
    command = [sys.executable, "-c", UNENDING_STEP]
    with subprocess.Popen(
        command, cwd=ROOT / "scripts", stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as other:
        other.stdout.readline()
        other.kill()
    assert read_tree(build_step()) == FILES
    [unfinished] = cache.glob("*/unfinished-*")
    os.utime(unfinished, (0, 0))
    cached("step", [b"other input"], lambda _: None)
    assert not unfinished.exists()


def test_pyodide_runs_from_a_path_with_punctuation(tmp_path, monkeypatch):
    modules = tmp_path / "cache (x86) 100%41 #1 & é"
    shutil.copytree(toolchain.node_modules() / "pyodide", modules / "pyodide")
    mounts = {bytecode.LIBRARY: bytecode.compile_library(), "/out": modules}
    with monkeypatch.context() as patch:
        patch.setattr(bytecode, "node_modules", lambda: modules)
        bytecode.run_pyodide("import os; os.mkdir('/out/ran')", mounts)
    assert (modules / "ran").is_dir()
