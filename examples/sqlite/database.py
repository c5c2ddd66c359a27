"""Read-only queries on a copy of a SQLite file. Nothing here needs a page."""

import sqlite3
import sys
from contextlib import closing
from typing import Any

from pydantic import BaseModel

from pywebmcp import ToolError

MAX_ROWS, MAX_CELL, MAX_CHARACTERS = 200, 5_000, 50_000
PRAGMAS = {"table_info", "table_xinfo", "index_list", "index_info", "foreign_key_list", "data_version"}


class Answer(BaseModel):
    file: str
    columns: list[str]
    rows: list[list[int | float | str | None]]
    notes: list[str]


def authorize(action: int, name: str | None, *_: str | None) -> int:
    """Refuse what `query_only` lets through, and turning it off. VACUUM INTO counts as an ATTACH."""
    if action == sqlite3.SQLITE_PRAGMA and str(name).lower() not in PRAGMAS:
        return sqlite3.SQLITE_DENY
    refused = (sqlite3.SQLITE_ATTACH, sqlite3.SQLITE_TRANSACTION, sqlite3.SQLITE_SAVEPOINT)
    return sqlite3.SQLITE_DENY if action in refused else sqlite3.SQLITE_OK


class Database:
    def __init__(self, name: str, content: bytearray) -> None:
        if not content.startswith(b"SQLite format 3\0"):
            raise ToolError(f"{name} is {'not a SQLite database' if content else 'empty'}. Open another.")
        self.name, self.notes = name, []
        if content[18:20] == b"\2\2":  # A database in memory cannot be in WAL mode.
            content[18:20] = b"\1\1"
            self.notes.append(f"Any changes still in {name}-wal are missing. Close the program that uses it.")
        self.connection = sqlite3.connect(":memory:", isolation_level=None)
        self.connection.deserialize(content)
        self.connection.text_factory = lambda text: text.decode(errors="surrogateescape")
        if sys.version_info >= (3, 12):  # As in the page. Otherwise a misspelt "column" is read as a string.
            self.connection.setconfig(sqlite3.SQLITE_DBCONFIG_DQS_DML, False)
        self.connection.execute("PRAGMA query_only = ON")
        self.connection.set_authorizer(authorize)

    def query(self, sql: str) -> Answer:
        rows, notes, size = [], set(self.notes), 0
        try:
            with closing(self.connection.execute(sql)) as cursor:
                columns = [column[0] for column in cursor.description or ()]
                for row in cursor:
                    cells = [to_json(value, notes) for value in row]
                    size += len(str(cells))
                    if len(rows) == MAX_ROWS or size > MAX_CHARACTERS:
                        notes.add(f"Cut short after {len(rows)} rows. Select less, or use LIMIT and OFFSET.")
                        break
                    rows.append(cells)
        except (sqlite3.Error, ValueError) as error:
            code = getattr(error, "sqlite_errorcode", None)
            if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_AUTH):
                raise ToolError(f"Refused: {self.name} is read-only. Use a SELECT statement.") from None
            raise ToolError("Stopped." if code == sqlite3.SQLITE_INTERRUPT else f"SQLite: {error}") from None
        return Answer(file=self.name, columns=columns, rows=rows, notes=sorted(notes))


def to_json(value: Any, notes: set[str]) -> Any:
    """Return a value that JSON and JavaScript can hold, and note any change."""
    if isinstance(value, bytes):
        notes.add("A BLOB is given as its size. Read it with hex().")
        return f"<BLOB of {len(value)} bytes>"
    if isinstance(value, int | float) and abs(value) >= 2**53:
        notes.add("Infinities and numbers from 2^53 up are given as text, so that none is rounded.")
        return str(value)
    if isinstance(value, str):
        if len(value) > MAX_CELL:
            notes.add(f"Text is cut short after {MAX_CELL} characters. Read the rest with substr().")
            value = value[:MAX_CELL] + "…"
        text = value.encode(errors="surrogateescape").decode(errors="backslashreplace")
        if text != value:
            notes.add(r"Bytes that are not UTF-8 are given as \xNN.")
        return text
    return value
