"""A `FakePage`'s stores, in memory. It answers the steps that loader/tool-host/storage.js does."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from pywebmcp.authoring.storage import Chunks


@dataclass
class _Store:
    revision: str | None = None
    chunks: Chunks = field(default_factory=dict)
    queue: list[Future[None]] = field(default_factory=list)
    """The first has the lock. These are not asyncio's futures, since each plain `with` has its own loop."""


class FakeStorage:
    def __init__(self) -> None:
        self._stores: dict[str, _Store] = {}
        self._blocks: dict[str, tuple[_Store, Future[None], list[Any]]] = {}

    def hold(self, block: str, name: str) -> Callable[[], None]:
        """Queue for the store's lock, and return the function that releases it."""
        store = self._stores.setdefault(name, _Store())
        turn: Future[None] = Future()
        turn.set_running_or_notify_cancel()  # A cancelled wait then leaves it pending.
        self._blocks[block] = store, turn, []
        store.queue.append(turn)

        def grant() -> None:
            if store.queue and not store.queue[0].done():
                store.queue[0].set_result(None)

        def release() -> None:
            del self._blocks[block]
            store.queue.remove(turn)
            grant()

        grant()
        return release

    async def run_step(self, request: dict[str, Any]) -> Any:
        store, turn, changes = self._blocks[request["block"]]
        await asyncio.wrap_future(turn)
        match request["step"]:
            case "read":
                keys = sorted(key for key in store.chunks if key > tuple(request["after"]))
                return [[*key, store.chunks[key]] for key in keys[: request["count"]]]
            case "stage":
                changes += request["changes"]
            case "commit":
                chunks = store.chunks | {(path, index): content for path, index, content in changes}
                store.chunks = {key: content for key, content in chunks.items() if content is not None}
                store.revision = request["revision"]
        return store.revision
