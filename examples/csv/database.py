"""Holds a sheet in SQLite as the table `data`, which queries can read and cannot change."""

import math
import sqlite3
import time
from dataclasses import dataclass

from columns import Column, Kind, Value
from spreadsheet import Sheet, UnreadableFile

from pywebmcp import ToolError

TIMEOUT_SECONDS = 3
"""A query runs on the page's own thread, so the page is frozen until it ends."""

_SQL_TYPES = {"integer": "INTEGER", "decimal": "REAL", "date": "TEXT", "text": "TEXT"}
_READ_ACTIONS = (
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
)


@dataclass
class ColumnSummary:
    name: str
    kind: Kind
    empty: int
    distinct: int
    least: Value
    greatest: Value
    note: str


@dataclass
class Summary:
    file: str
    rows: int
    columns: list[ColumnSummary]
    notes: list[str]


@dataclass
class Answer:
    columns: list[str]
    rows: list[list[Value]]
    truncated: bool


class Database:
    def __init__(self, file: str, sheet: Sheet) -> None:
        self._connection = connection = sqlite3.connect(":memory:")
        if len(sheet.columns) > (max_columns := connection.getlimit(sqlite3.SQLITE_LIMIT_COLUMN)):
            raise UnreadableFile(
                f"This file has {len(sheet.columns)} columns, and SQLite holds {max_columns}."
            )
        definitions = [f"{_quoted(column.name)} {_SQL_TYPES[column.kind]}" for column in sheet.columns]
        with connection:
            connection.execute(f"CREATE TABLE data ({', '.join(definitions)})")
            rows = zip(*(column.values for column in sheet.columns), strict=True)
            connection.executemany(f"INSERT INTO data VALUES ({', '.join('?' * len(definitions))})", rows)
        connection.set_authorizer(
            lambda action, *_: sqlite3.SQLITE_OK if action in _READ_ACTIONS else sqlite3.SQLITE_DENY
        )
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 1_000_000)
        self.summary = Summary(
            file, len(sheet.columns[0].values), [*map(_summarise, sheet.columns)], sheet.notes
        )

    def query(self, sql: str, limit: int) -> Answer:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        self._connection.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
        try:
            cursor = self._connection.execute(sql)
            rows = cursor.fetchmany(limit + 1)
        except sqlite3.Error as error:
            raise ToolError(self._explain(error)) from None
        if cursor.description is None:
            raise ToolError("There is no query here. Send one SELECT statement.")
        names = [column[0] for column in cursor.description]
        return Answer(names, [[*map(_to_json_value, row)] for row in rows[:limit]], len(rows) > limit)

    def _explain(self, error: sqlite3.Error) -> str:
        if str(error) == "interrupted":
            return f"The query ran for more than {TIMEOUT_SECONDS} seconds. Ask for less."
        if "authoriz" in str(error):
            return "The table can only be read. Send one SELECT statement."
        names = ", ".join(_quoted(column.name) for column in self.summary.columns)
        return f"SQLite says: {str(error).rstrip('.')}. The table is data({names})."


def _summarise(column: Column) -> ColumnSummary:
    values = {value for value in column.values if value is not None}
    least, greatest = min(values, default=None), max(values, default=None)
    return ColumnSummary(
        column.name, column.kind, column.values.count(None), len(values), least, greatest, column.note
    )


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _to_json_value(value: Value | bytes) -> Value:
    """JSON holds neither bytes nor infinity."""
    if isinstance(value, bytes):
        return value.hex()
    return str(value) if isinstance(value, float) and math.isinf(value) else value
