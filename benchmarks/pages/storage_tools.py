import sqlite3
from contextlib import closing

from pywebmcp import page


@page.expose
async def execute(store: str, script: str) -> None:
    async with page.storage(store) as folder:
        with closing(sqlite3.connect(folder / "data.db")) as database:
            database.executescript(script)
