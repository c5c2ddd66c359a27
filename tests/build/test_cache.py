"""The build cache: damage, killed and concurrent builds, entries of version 0.1.0, and awkward paths."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from pywebmcp.devtools.builder import bytecode, toolchain
from pywebmcp.devtools.builder.cache import CHECKSUMS, cached, read_tree, write_tree
from pywebmcp.devtools.builder.errors import BuildError
from pywebmcp.devtools.builder.recording import process

FILES = {"a": b"whole", "folder/b": b"also whole"}
UNENDING_STEP = """
from pywebmcp.devtools.builder.cache import cached
cached("unending", [], lambda folder: (print(folder, flush=True), input()))
"""


@pytest.fixture
def cache(tmp_path, monkeypatch):
    folder = tmp_path / "cache (x86) 100%41 #1 & é"
    monkeypatch.setenv("PYWEBMCP_CACHE", str(folder))
    return folder


@pytest.fixture(scope="module")
def downloads():
    """The entries in the usual cache that took a download."""
    return [toolchain.node_modules().parent, toolchain.pinned_wheels()[0].parent]


@pytest.fixture
def released_cache(downloads, cache, monkeypatch):
    """The downloads as version 0.1.0 left them, without checksums, on a machine with no network."""
    for folder in downloads:
        shutil.copytree(folder, cache / folder.name, symlinks=True)

    def offline(*_, **__):
        raise BuildError("offline")

    monkeypatch.setattr(toolchain, "run", offline)
    return cache


def build_step():
    return cached("step", [b"input"], lambda folder: write_tree(folder, FILES))


@pytest.mark.parametrize(
    "damage",
    [
        lambda entry: (entry / "a").write_bytes(b"who"),
        lambda entry: (entry / "a").write_bytes(b"WHOLE"),
        lambda entry: (entry / "a").rename(entry / "c"),
        lambda entry: (entry / "extra").touch(),
        lambda entry: shutil.rmtree(entry / "folder"),
        lambda entry: (shutil.rmtree(entry.parent / CHECKSUMS), (entry / "a").write_bytes(b"")),
    ],
    ids=["truncated", "changed", "renamed", "added", "missing", "no checksum"],
)
def test_a_damaged_entry_is_made_again_once(cache, damage):
    entry = build_step()
    damage(entry)
    assert read_tree(build_step()) == FILES
    assert cached("step", [b"input"], lambda _: pytest.fail("It was made again.")) == entry


def test_a_repair_leaves_good_files_in_place_for_builds_that_read_them(cache):
    entry = build_step()
    (entry / "a").write_bytes(b"")
    before = (entry / "folder/b").stat().st_ino
    assert (build_step() / "folder/b").stat().st_ino == before


def test_a_step_that_fails_leaves_nothing_in_the_cache(cache):
    def fail(folder):
        (folder / "half").touch()
        raise BuildError

    with pytest.raises(BuildError):
        cached("step", [b"input"], fail)
    assert list(cache.iterdir()) == []


@pytest.mark.parametrize("is_damaged", [False, True])
def test_concurrent_builds_of_a_step_share_one_result(cache, is_damaged):
    if is_damaged:
        (build_step() / "a").write_bytes(b"")
    both_started = Barrier(2)

    def make(folder):
        write_tree(folder, FILES)
        both_started.wait()

    with ThreadPoolExecutor(2) as pool:
        [folder] = set(pool.map(lambda _: cached("step", [b"input"], make), range(2)))
    assert read_tree(folder) == FILES
    assert set(cache.iterdir()) == {folder, cache / CHECKSUMS}


def test_unfinished_work_is_cleared_only_once_its_build_is_killed(cache):
    command = [sys.executable, "-c", UNENDING_STEP]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        staged = other.stdout.readline().strip()
        build_step()
        assert os.path.isdir(staged)
        other.kill()
    build_step()
    assert list(cache.glob("unfinished-*")) == []


def test_unfinished_work_without_a_lock_is_cleared_by_its_age(cache):
    write_tree(cache, {"unfinished-old/npm/file": b"", "unfinished-slow/npm/file": b""})
    for path in cache.rglob("*"):
        os.utime(path, (0, 0))
    (cache / "unfinished-slow/npm/file").touch()
    build_step()
    assert [path.name for path in cache.glob("unfinished-*")] == ["unfinished-slow"]


def test_downloads_without_checksums_are_used_offline_unless_they_are_damaged(released_cache):
    modules, wheels = toolchain.node_modules(), toolchain.pinned_wheels()
    assert modules.is_relative_to(released_cache)
    for file, use in [
        (modules / "pyodide/pyodide.asm.wasm", toolchain.node_modules),
        (modules / "terser/dist/bundle.min.js", toolchain.node_modules),
        (next(modules.glob("@esbuild/*/bin/esbuild")), toolchain.node_modules),
        (wheels[0], toolchain.pinned_wheels),
    ]:
        content = file.read_bytes()
        file.write_bytes(content[:-1])
        with pytest.raises(BuildError, match="offline"):
            use()
        file.write_bytes(content)
        use()


def test_wheels_are_not_downloaded_again_for_another_list_of_the_same_pins(released_cache):
    [entry] = released_cache.glob("wheels-*")
    earlier = entry.rename(released_cache / "wheels-earlier")
    assert read_tree(toolchain.pinned_wheels()[0].parent) == read_tree(earlier)


def test_pyodide_runs_from_a_path_with_punctuation(downloads, tmp_path, monkeypatch):
    modules = tmp_path / "cache (x86) 100%41 #1 & é"
    shutil.copytree(downloads[0] / "node_modules/pyodide", modules / "pyodide")
    mounts = {bytecode.LIBRARY: bytecode.compile_library(), "/out": modules}
    (modules / "empty.zip").touch()
    with monkeypatch.context() as patch:
        patch.setattr(bytecode, "node_modules", lambda: modules)
        bytecode.run_pyodide(modules / "empty.zip", mounts, "import os; os.mkdir('/out/ran')")
    assert (modules / "ran").is_dir()

    monkeypatch.setattr(process, "node_modules", lambda: modules)
    [outcome] = process.run_files({modules / "tools.py": b""}, {})
    assert outcome["type"] == "recorded"
