import asyncio
import os
import sqlite3

from pywebmcp import page, tool


def insert(folder, item):
    # As people write it: this commits, and leaves the connection open.
    with sqlite3.connect(folder / "pantry.db") as database:
        database.execute("create table if not exists items(name)")
        if item:
            database.execute("insert into items values (?)", [item])
    return database


def names(database):
    return " ".join(name for (name,) in database.execute("select name from items"))


@tool
def add(item: str = "") -> str:
    """Add an item, if there is one, and list them all."""
    with page.storage("pantry") as folder:
        database = insert(folder, item)
        return names(database)


@tool
async def add_and(item: str, then: str) -> str:
    """Add an item, and stay in the block."""
    async with page.storage("pantry") as folder:
        insert(folder, item).close()
        await page.call("inBlock")
        while then == "spin":
            pass
        if then == "wait":
            await asyncio.Event().wait()
        await page.call("proceed")
    return "saved"


@tool
async def resize(size: int) -> int:
    """Replace a file with random bytes, and return its earlier size."""
    async with page.storage("large") as folder:
        file = folder / "file"
        earlier = file.stat().st_size if file.exists() else 0
        file.write_bytes(os.urandom(size)) if size else file.unlink()
    return earlier
