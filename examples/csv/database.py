"""Holds a sheet in SQLite as the table `data`, which queries can read and cannot change."""

import math
import re
import sqlite3
import sys
import time
from dataclasses import dataclass

from columns import Column, Kind, Value
from spreadsheet import Sheet, UnreadableFile

from pywebmcp import ToolError

TIMEOUT_SECONDS = 10
"""SQLite stops a query by then. `@tool(timeout=)` would replace the worker, and lose the visitor's file."""

_SQL_TYPES = {"integer": "INTEGER", "decimal": "REAL", "date": "TEXT", "text": "TEXT"}
_READ_ACTIONS = (
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
)
_SUM_ARGUMENT = re.compile(r"\b(?:sum|total|avg)\s*\(((?:[^()]|\([^()]*\))*)", re.IGNORECASE)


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
    warnings: list[str]


@dataclass
class Answer:
    columns: list[str]
    rows: list[list[Value]]
    truncated: bool
    warnings: list[str]


class Database:
    def __init__(self, file: str, sheet: Sheet) -> None:
        # The authorizer sees a query only while it is compiled, so none may come from the cache.
        self._connection = connection = sqlite3.connect(":memory:", cached_statements=0)
        if sys.version_info >= (3, 12):  # True in the browser.
            # Otherwise SQLite reads an unknown "name" as a string, whose sum is 0.
            connection.setconfig(sqlite3.SQLITE_DBCONFIG_DQS_DML, False)
        if len(sheet.columns) > (max_columns := connection.getlimit(sqlite3.SQLITE_LIMIT_COLUMN)):
            raise UnreadableFile(
                f"This file has {len(sheet.columns)} columns, and SQLite holds {max_columns}."
            )
        definitions = [f"{_quoted(column.name)} {_SQL_TYPES[column.kind]}" for column in sheet.columns]
        with connection:
            connection.execute(f"CREATE TABLE data ({', '.join(definitions)})")
            rows = zip(*(column.values for column in sheet.columns), strict=True)
            connection.executemany(f"INSERT INTO data VALUES ({', '.join('?' * len(definitions))})", rows)
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 1_000_000)
        self._columns = sheet.columns
        self._row_warnings = _row_warnings(sheet.doubts)
        summaries = [*map(_summarise, sheet.columns)]
        warnings = self._row_warnings + [_warning(c) for c in sheet.columns if c.warn_on == "use"]
        self.summary = Summary(file, len(sheet.columns[0].values), summaries, sheet.notes, warnings)

    def query(self, sql: str, limit: int) -> Answer:
        used: set[str | None] = set()

        def authorize(action: int, _table: str | None, column: str | None, *_: str | None) -> int:
            if action == sqlite3.SQLITE_READ:
                used.add(column)  # SQLite has resolved `*`, aliases and subqueries by now.
            return sqlite3.SQLITE_OK if action in _READ_ACTIONS else sqlite3.SQLITE_DENY

        self._connection.set_authorizer(authorize)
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
        values = [[*map(_to_json_value, row)] for row in rows[:limit]]
        return Answer(names, values, len(rows) > limit, self._warnings(sql, used) if used else [])

    def _warnings(self, sql: str, used: set[str | None]) -> list[str]:
        sums = [argument.strip() for argument in _SUM_ARGUMENT.findall(sql)]
        # A subquery can give any column another name.
        has_subquery = len(re.findall(r"\bselect\b", sql, re.IGNORECASE)) > 1

        def applies(column: Column) -> bool:
            name = re.compile(rf"(?<!\w){re.escape(_quoted(column.name)[1:-1])}(?!\w)", re.IGNORECASE)
            is_summed = any(has_subquery or name.search(argument) for argument in sums)
            return column.warn_on == "use" or (column.warn_on == "sum" and is_summed)

        warnings = [_warning(column) for column in self._columns if column.name in used and applies(column)]
        words = {c.name.lower() for c in self._columns if not c.is_numeric and not c.warn_on}
        for argument in sums:
            if re.fullmatch(r"'[^']*'", argument) or argument.strip('"').lower() in words:
                warnings.append(f"{argument} is text, not a column of numbers.")
        return self._row_warnings + warnings

    def _explain(self, error: sqlite3.Error) -> str:
        if str(error) == "interrupted":
            return f"The query ran for more than {TIMEOUT_SECONDS} seconds. Ask for less."
        if "authoriz" in str(error):
            return "The table can only be read. Send one SELECT statement."
        names = ", ".join(_quoted(column.name) for column in self.summary.columns)
        return f"SQLite says: {str(error).rstrip('.')}. The table is data({names})."


def _row_warnings(doubts: dict[int, str]) -> list[str]:
    if not doubts:
        return []
    reasons = [f"Line {line} {reason}." for line, reason in list(doubts.items())[:5]]
    reasons += [f"{len(doubts) - 5} more lines are in doubt."] if len(doubts) > 5 else []
    return [f"{' '.join(reasons)} Sums and counts may be wrong until the visitor chooses which rows count."]


def _warning(column: Column) -> str:
    effect = " Sums and comparisons of it may be wrong." if column.kind == "text" else ""
    return f"{_quoted(column.name)}: {column.note}{effect}"


def _summarise(column: Column) -> ColumnSummary:
    values = {value for value in column.values if value is not None}
    least, greatest = min(values, default=None), max(values, default=None)
    note = "" if column.kind == "text" and column.warn_on == "sum" else column.note
    return ColumnSummary(
        column.name, column.kind, column.values.count(None), len(values), least, greatest, note
    )


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _to_json_value(value: Value | bytes) -> Value:
    """JSON holds neither bytes nor infinity, and JavaScript rounds very large integers."""
    if isinstance(value, bytes):
        return value.hex()
    is_too_large = abs(value) >= 2**53 if isinstance(value, int) else value in (math.inf, -math.inf)
    return str(value) if is_too_large else value
