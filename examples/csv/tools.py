"""What an agent can do with the file that the visitor opened."""

from dataclasses import asdict
from typing import Annotated

import js
import spreadsheet
from database import Answer, Database, Summary
from pydantic import Field
from pyodide.ffi import JsBuffer, JsProxy, create_proxy, to_js

from pywebmcp import ToolError, notify_resource_updated, resource, tool

database: Database | None = None


def current_database() -> Database:
    if database is None:
        raise ToolError("No file is open. Ask the visitor to open a CSV file on the page.")
    return database


@tool(annotations={"readOnlyHint": True})
@resource("csv://summary")
def describe_table() -> Summary:
    """Describe the visitor's CSV file: its columns, what each holds, and any lines that were left out."""
    return current_database().summary


@tool(annotations={"readOnlyHint": True})
def query(sql: str, limit: Annotated[int, Field(ge=1, le=1000)] = 100) -> Answer:
    """Run a query on the visitor's CSV file. The visitor sees the query and its answer on the page.

    Args:
        sql: One SQLite SELECT statement on the table `data`. Dates are text, as YYYY-MM-DD.
        limit: The most rows to return.
    """
    result = current_database().query(sql, limit)
    js.view.showResult(sql, to_js(vars(result)))
    return result


def open_file(name: str, content: JsBuffer, options: JsProxy) -> None:
    """The page calls this. It is not a tool, because only the visitor chooses what an agent may read."""
    global database
    database = None
    try:
        sheet = spreadsheet.read(content.to_bytes(), spreadsheet.Options(**options.to_py()))
        database = Database(name, sheet)
    except spreadsheet.UnreadableFile as error:
        js.view.showProblem(f"{name}: {error}")
    else:
        js.view.showSummary(to_js(asdict(database.summary)))
    notify_resource_updated("csv://summary")


js.window.openFile = create_proxy(open_file)
