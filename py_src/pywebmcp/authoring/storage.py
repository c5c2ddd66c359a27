"""`page.storage`: fills a temporary folder from a store, and saves what a block changes in it.

The page holds the lock and the data (loader/tool-host/storage.js), so a lost worker keeps neither.
"""

import asyncio
import gc
import io
import json
import os
import re
import sys
import tempfile
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar, copy_context
from pathlib import Path
from typing import Any

from ..core.current import Scope
from .errors import ToolError

WAIT_SECONDS = 30
CHUNK_BYTES = 32 * 1024
CHUNKS_PER_MESSAGE = 128

Chunks = dict[tuple[str, int], bytes]
"""By path and index. An empty file has one empty chunk, and so has a folder, whose path ends in a slash."""

_last_seen: dict[str, tuple[str | None, Chunks]] = {}
"""Each store's revision and content, as this interpreter last read or saved it."""
_entered: ContextVar[tuple["Block", ...]] = ContextVar("entered", default=())


class Block:
    """One `with` or `async with` of a store."""

    def __init__(
        self, name: str, get_scope: Callable[[], Scope], request: Callable[[Any], Awaitable[Any]]
    ) -> None:
        if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z0-9_-]+", name):
            raise ValueError(f"A store's name has only ASCII letters, digits, _ and -, unlike {name!r}.")
        self._name = name
        self._label = f'page.storage("{name}")'
        self._get_scope = get_scope
        self._request = request
        self._is_open = False

    async def __aenter__(self) -> Path:
        with self._locking():
            await self._load()
        return self._folder

    async def __aexit__(self, kind: object, *_: object) -> None:
        with self._cleanup:
            if kind is None:
                await self._save()

    def __enter__(self) -> Path:
        with self._locking():
            _wait(self._load())
        return self._folder

    def __exit__(self, kind: object, *_: object) -> None:
        with self._cleanup:
            if kind is None:
                _wait(self._save())

    @contextmanager
    def _locking(self) -> Iterator[None]:
        """Ask for the lock and make the folder. Both last until `_cleanup`, unless the body raises."""
        outer = [block for block in _entered.get() if block._is_open]
        if self._is_open or any(block._name == self._name for block in outer):
            raise RuntimeError(f"{self._label} is already open here. Use the folder of the outer block.")
        self._scope = self._get_scope()
        self._id = os.urandom(16).hex()
        with ExitStack() as stack:
            # This request has no answer. The page holds the lock until it is cancelled.
            hold = json.dumps({"step": "hold", "block": self._id, "name": self._name})
            stack.callback(self._scope.page.request("storage", hold, lambda outcome: None))
            # In a folder of its own, what an earlier block left open cannot reach this block's files.
            folder = tempfile.TemporaryDirectory(prefix="storage-", ignore_cleanup_errors=True)
            self._folder = Path(stack.enter_context(folder))
            stack.callback(_truncate_files, self._folder)
            self._is_open = True
            stack.callback(setattr, self, "_is_open", False)
            _entered.set((*outer, self))
            yield
            self._cleanup = stack.pop_all()

    async def _ask(self, step: str, **details: Any) -> Any:
        if self._scope.call and self._scope.call.was_cancelled:
            raise asyncio.CancelledError
        return await self._request({"step": step, "block": self._id, **details})

    async def _load(self) -> None:
        try:
            self._revision = await asyncio.wait_for(self._ask("revision"), WAIT_SECONDS)
        except TimeoutError:
            cause = f"another call or tab has kept it open for {WAIT_SECONDS} seconds"
            raise ToolError(f"{self._label} is busy: {cause}. Try again later.") from None
        revision, self._chunks = _last_seen.get(self._name, (None, {}))
        if revision != self._revision:
            self._chunks = {}
            after: list[Any] = []
            while batch := await self._ask("read", after=after, count=CHUNKS_PER_MESSAGE):
                self._chunks |= {(path, index): content for path, index, content in batch}
                after = batch[-1][:2]
            _last_seen[self._name] = self._revision, self._chunks
        _write_folder(self._folder, self._chunks)

    async def _save(self) -> None:
        old = self._chunks
        try:
            new = _read_folder(self._folder, old)
            _check_writes_finished(self._folder, new)
        except ValueError as error:
            raise RuntimeError(f"{self._label} saved nothing, because {error}") from None
        changes = [[*key, content] for key, content in new.items() if content is not old.get(key)]
        changes += [[*key, None] for key in old if key not in new]
        if not changes:
            return
        # These round trips also let a cancellation arrive that was sent while the block was computing.
        for start in range(0, len(changes), CHUNKS_PER_MESSAGE):
            await self._ask("stage", changes=changes[start : start + CHUNKS_PER_MESSAGE])
        revision = self._id if new else None
        await self._ask("commit", expected=self._revision, revision=revision)
        _last_seen[self._name] = revision, new


def _wait(work: Coroutine[Any, Any, None]) -> None:
    if sys.platform == "emscripten":
        asyncio.run(work)
    else:
        # With a FakePage, this thread's event loop may be running, and CPython cannot suspend it.
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(1) as pool:
            pool.submit(copy_context().run, asyncio.run, work).result()


def _write_folder(folder: Path, chunks: Chunks) -> None:
    files: dict[str, list[bytes]] = {}
    for (path, _), content in sorted(chunks.items()):
        files.setdefault(path, []).append(content)
    for path, contents in files.items():
        if path.endswith("/"):
            (folder / path).mkdir()
        else:
            (folder / path).write_bytes(b"".join(contents))


def _read_folder(folder: Path, old: Chunks) -> Chunks:
    """Compare contents, since a change may keep a file's size and time. An equal chunk is `old`'s object."""
    chunks: Chunks = {}
    for entry in folder.rglob("*"):
        path = entry.relative_to(folder).as_posix()
        if entry.is_symlink():
            raise ValueError(f"{path} is a link. A store holds only files and folders.")
        if entry.is_dir():
            chunks[f"{path}/", 0] = b""
            continue
        with entry.open("rb") as file:
            for index in range(max(1, -(-entry.stat().st_size // CHUNK_BYTES))):
                content = file.read(CHUNK_BYTES)
                chunks[path, index] = old[path, index] if old.get((path, index)) == content else content
    return chunks


def _check_writes_finished(folder: Path, chunks: Chunks) -> None:
    """Raise if a connection or a file object holds changes that would be missing from the store."""
    heads = {path: content for (path, index), content in chunks.items() if index == 0}
    databases = [path for path, head in heads.items() if head.startswith(b"SQLite format 3\0")]
    for path in databases:
        # Between transactions, the journal is absent or empty, or its header is zeros.
        if any(heads.get(f"{path}-journal", b"")[:28]):
            raise ValueError(f"{path} has an open transaction. Commit it inside the block.")
        # Such a connection would go on accepting writes after the block.
        if f"{path}-wal" in heads:
            raise ValueError(f"{path} is still open in WAL mode. Close it inside the block.")
    if len(databases) == len(heads):
        return  # The search below takes milliseconds.
    writers = {io.BufferedWriter, io.BufferedRandom}
    for file in [each for each in gc.get_objects() if type(each) in writers]:
        if file.raw and not file.closed and folder.name in str(getattr(file, "name", "")):
            raise ValueError(f"{Path(os.fsdecode(file.name)).name} is still open. Close it inside the block.")


def _truncate_files(folder: Path) -> None:
    """A connection that outlives its block then fails, and does not answer from an outdated copy."""
    for entry in folder.rglob("*"):
        # A link's content belongs to another file too, and SQLite maps its -shm file into memory.
        if not (entry.is_symlink() or entry.stat().st_nlink > 1 or entry.name.endswith("-shm")):
            with suppress(OSError):
                os.truncate(entry, 0)
