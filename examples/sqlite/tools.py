"""What an agent can do with the file that the visitor opened, and what the page can ask of Python."""

import asyncio
import time

from database import Answer, Database

from pywebmcp import ToolError, page, tool

# Only a cache: Python may be replaced at any time, and the page keeps the file.
databases: dict[int, Database] = {}
stopped: set[int] = set()
one_at_a_time = asyncio.Lock()


@tool(annotations={"readOnlyHint": True}, timeout=60)
async def query(sql: str) -> Answer:
    """Query the visitor's SQLite file. The answer's `notes` say what is missing from it or changed.

    Args:
        sql: One SELECT statement. The visitor sees it, and its answer.
    """
    async with one_at_a_time:
        number = await page.call("showQuery", sql)
        try:
            database = await load(number)
            database.connection.set_progress_handler(lambda: should_stop(number), 1_000_000)
            answer = database.query(sql)
        except ToolError as error:
            await page.call("showFailure", number, str(error))
            raise
        await page.call("showAnswer", number, answer)
        return answer


@tool(annotations={"readOnlyHint": True}, timeout=60)
async def read_schema() -> Answer:
    """List the tables and views in the visitor's SQLite file, with the SQL that defines them."""
    return await query("SELECT name, sql FROM sqlite_schema WHERE type IN ('table', 'view')")


async def load(number: int) -> Database:
    file = await page.call("describeFile", number)
    if file["id"] not in databases:
        databases.clear()
        content = bytearray()
        while piece := await page.call("readFile", number, len(content)):
            content += piece
        databases[file["id"]] = Database(file["name"], content)
    return databases[file["id"]]


def should_stop(number: int) -> bool:
    time.sleep(0.001)  # With JSPI, this lets `stop` or a cancellation in.
    return number in stopped


@page.expose
def stop(number: int) -> None:
    stopped.add(number)


@page.expose
async def wait_for_query() -> None:
    async with one_at_a_time:
        pass
