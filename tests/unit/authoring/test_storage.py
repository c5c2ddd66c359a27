"""`page.storage`, against `FakePage`."""

# What raises is the end of a block, and so not one statement.
# ruff: noqa: PT012

import asyncio
import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from pywebmcp import ToolError, page
from pywebmcp.authoring import storage
from pywebmcp.backend.tools import _RemotePage
from pywebmcp.core import current
from pywebmcp.core.call import Call, Caller
from pywebmcp.devtools.testing.fake_storage import FakeStorage
from pywebmcp.testing import FakePage

pytestmark = pytest.mark.usefixtures("steps")


def run(work):
    # Playwright's fixtures leave an event loop running in the main thread.
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, work).result()


@pytest.fixture
def steps(monkeypatch):
    """What the page is asked to do."""
    steps = []
    run_step = FakeStorage.run_step
    monkeypatch.setattr(FakeStorage, "run_step", lambda *args: steps.append(args[1]) or run_step(*args))
    with FakePage():
        yield steps


def save(**files):
    with page.storage("s") as folder:
        for name, content in files.items():
            (folder / name).write_bytes(content)


def saved(name="s"):
    """Return what a new interpreter would find."""
    storage._last_seen.clear()
    with page.storage(name) as folder:
        return {
            path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None
            for path in folder.rglob("*")
        }


def test_files_and_folders_are_kept_until_the_folder_is_emptied(monkeypatch, steps):
    monkeypatch.setattr(storage, "CHUNKS_PER_MESSAGE", 2)
    large = os.urandom(3 * storage.CHUNK_BYTES + 1)
    with page.storage("s") as folder:
        (folder / "a/b").mkdir(parents=True)
        (folder / "a/.é").write_bytes(large)
        (folder / "empty").touch()
    assert not folder.exists()
    assert saved() == {"a": None, "a/b": None, "a/.é": large, "empty": b""}
    assert saved("other") == {}
    with page.storage("s") as folder:
        (folder / "a/b").rmdir()
        (folder / "a/.é").rename(folder / "a/b")
        os.truncate(folder / "a/b", storage.CHUNK_BYTES)
    assert saved() == {"a": None, "a/b": large[: storage.CHUNK_BYTES], "empty": b""}
    with page.storage("s") as folder:
        for name in ("a/b", "empty"):
            (folder / name).unlink()
        (folder / "a").rmdir()
    assert steps[-1]["revision"] is None
    assert saved() == {}


def test_only_changed_chunks_are_written_and_nothing_is_read_twice(steps):
    save(a=bytes(3 * storage.CHUNK_BYTES))
    steps.clear()
    save(a=bytes(3 * storage.CHUNK_BYTES))
    assert [step["step"] for step in steps] == ["revision"]
    with page.storage("s") as folder:
        before = (folder / "a").stat()
        (folder / "a").write_bytes(bytes(3 * storage.CHUNK_BYTES - 1) + b"!")
        os.utime(folder / "a", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert [step["step"] for step in steps[1:]] == ["revision", "stage", "commit"]
    assert [change[:2] for change in steps[2]["changes"]] == [["a", 2]]
    assert saved()["a"].endswith(b"!")


def test_a_block_that_raises_leaves_no_trace():
    save(a=b"1")
    with pytest.raises(KeyError), page.storage("s") as folder:
        (folder / "a").write_bytes(b"2")
        raise KeyError
    with page.storage("s") as folder:
        assert (folder / "a").read_bytes() == b"1"


def test_a_block_that_ignores_its_calls_cancellation_saves_nothing():
    call = Call(Caller(), print)
    scope = current.Scope(current.scope().page, call)
    with current.using(scope), pytest.raises(asyncio.CancelledError), page.storage("s") as folder:
        (folder / "a").touch()
        call.cancel()
    assert saved() == {}


def test_calls_take_turns_and_a_wait_has_a_limit(monkeypatch):
    async def append():
        async with page.storage("s") as folder:
            content = (folder / "a").read_bytes()
            await asyncio.sleep(0)
            (folder / "a").write_bytes(content + b"x")

    async def main():
        await asyncio.gather(append(), append(), append())
        go = asyncio.Event()

        async def late():
            await go.wait()
            await append()

        waiting = asyncio.create_task(late())
        async with page.storage("s"):
            with monkeypatch.context() as patch, pytest.raises(ToolError, match="is busy"):
                patch.setattr(storage, "WAIT_SECONDS", 0.001)
                go.set()
                await waiting

    save(a=b"")
    run(main())
    assert saved() == {"a": b"xxx"}


def test_nesting_one_name_raises():
    with page.storage("s") as folder, page.storage("other"):
        (folder / "a").touch()
        with pytest.raises(RuntimeError, match="already open"):
            save(b=b"")
    assert saved() == {"a": b""}


@pytest.mark.parametrize("name", ["", "a/b", "..", "a\n", "é", None])
def test_a_bad_name_is_refused(name):
    with pytest.raises(ValueError, match="letters, digits"):
        page.storage(name)


@pytest.mark.parametrize("journal_mode", ["delete", "persist"])
def test_a_connection_that_outlives_its_block_fails_and_harms_nothing(journal_mode):
    with page.storage("s") as folder, sqlite3.connect(folder / "db") as old:
        old.executescript(f"pragma journal_mode={journal_mode}; create table t(x); insert into t values (1)")
    with page.storage("s") as folder:
        for statement in ("select * from t", "insert into t values (2)"):
            with pytest.raises(sqlite3.OperationalError):
                old.execute(statement)
        new = sqlite3.connect(folder / "db")
        assert new.execute("select * from t").fetchall() == [(1,)]
        new.close()
    old.close()


def test_what_would_be_saved_incompletely_is_refused():
    save(a=b"1")
    with pytest.raises(RuntimeError, match="a is still open"), page.storage("s") as folder:
        file = (folder / "a").open("w")
        file.write("2")
    file.close()
    with pytest.raises(RuntimeError, match="db has an open transaction"), page.storage("s") as folder:
        database = sqlite3.connect(folder / "db")
        database.execute("create table t(x)")
        database.execute("insert into t values (1)")
    database.close()
    with pytest.raises(RuntimeError, match="db is still open in WAL mode"), page.storage("s") as folder:
        database = sqlite3.connect(folder / "db")
        database.executescript("pragma journal_mode=wal; create table t(x)")
    database.close()
    with pytest.raises(RuntimeError, match="b is a link"), page.storage("s") as folder:
        (folder / "b").symlink_to("a")
    assert saved() == {"a": b"1"}


def test_each_fake_page_has_its_own_stores():
    save(a=b"1")
    with FakePage(), page.storage("s") as folder:
        assert not list(folder.iterdir())


def test_a_backend_tool_has_no_storage():
    refusal = pytest.raises(RuntimeError, match=r"page\.storage works only in the page")
    with current.using(current.Scope(_RemotePage())), refusal:
        save()
