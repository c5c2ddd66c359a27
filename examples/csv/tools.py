"""What an agent can do with the file that the visitor opened, and what the page can ask of Python."""

import asyncio
from typing import Annotated, Any

import spreadsheet
from database import Answer, Database, Summary
from pydantic import Field

from pywebmcp import ToolError, notify_resource_updated, page, resource, tool

CHUNK_BYTES = 500_000

database: Database | None = None
reading: asyncio.Task[Any] | None = None


def current_database() -> Database:
    if reading and not reading.done():
        raise ToolError("The visitor's file is still being read. Try again in a few seconds.")
    if database is None:
        raise ToolError("No file is open. Ask the visitor to open a CSV file on the page.")
    return database


@tool(annotations={"readOnlyHint": True})
@resource("csv://summary")
def describe_table() -> Summary:
    """Describe the visitor's CSV file: its columns, what each holds, and any lines that were left out."""
    return current_database().summary


@page.expose
@tool(annotations={"readOnlyHint": True})
async def query(sql: str, limit: Annotated[int, Field(ge=1, le=1000)] = 100) -> Answer:
    """Run a query on the visitor's CSV file. The visitor sees the query and its answer on the page.

    An answer that has `warnings` may be wrong. Tell the visitor what they say.

    Args:
        sql: One SQLite SELECT statement on the table `data`. A column of dates holds YYYY-MM-DD text.
        limit: The most rows to return.
    """
    try:
        answer = current_database().query(sql, limit)
    except ToolError as error:
        await page.call("showFailure", sql, str(error))
        raise
    await page.call("showAnswer", sql, answer)
    return answer


@page.expose
async def open_file(name: str, size: int, options: dict[str, Any]) -> dict[str, Any]:
    """The page calls this. It is not a tool, because only the visitor chooses what an agent may read."""
    global database, reading
    if reading:
        reading.cancel()
    database, reading = None, asyncio.current_task()
    try:
        sheet = await spreadsheet.read(await read_bytes(size), spreadsheet.Options(**options), show_progress)
        await show_progress("Filling the table", 0.9)
        database = Database(name, sheet)
    except spreadsheet.UnreadableFile as error:
        return {"problem": str(error)}
    except asyncio.CancelledError:
        return {"problem": "A newer choice replaced this one."}
    finally:
        notify_resource_updated("csv://summary")
    return {"summary": database.summary, "preview": preview(sheet, options["left_out"])}


async def read_bytes(size: int) -> bytes:
    """Values are copied on the page's thread, so a large file comes in pieces that do not stall it."""
    starts = range(0, size, CHUNK_BYTES)
    return b"".join([await page.call("readBytes", start, start + CHUNK_BYTES) for start in starts])


async def show_progress(step: str, share: float) -> None:
    await page.call("showProgress", step, share)


def preview(sheet: spreadsheet.Sheet, left_out: list[int]) -> dict[str, Any]:
    """Return the rows that the visitor can choose among. The agent is not sent these."""
    doubtful = list(sheet.doubts)
    lines = {row.line for row in sheet.rows[:3] + sheet.rows[-3:]} | {*doubtful[:50], *left_out[-50:]}
    shown = [row for row in sheet.rows if row.line in lines]
    rows = [{"line": row.line, "doubt": sheet.doubts.get(row.line, ""), "cells": row.cells} for row in shown]
    width = max((len(row.cells) for row in shown), default=0)
    header = sheet.header.cells + [""] * (width - len(sheet.header.cells))
    return {"header": header, "rows": rows, "doubtful": doubtful}
