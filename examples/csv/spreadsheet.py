"""Finds the table in a CSV file as spreadsheets save it, and says what it left out."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice, takewhile, zip_longest
from typing import NamedTuple

import columns

_TOTAL = re.compile(r"(?:grand )?(?:totals?|sum|summe|gesamt|totale|totaal):?", re.IGNORECASE)


class UnreadableFile(Exception):
    """The message names the cause and the fix."""


@dataclass
class Options:
    """The visitor's settings for a file. Those left empty are detected."""

    encoding: str = "utf-8"
    header_line: int | None = None
    decimal_mark: str = ""
    date_order: str = ""


@dataclass
class Sheet:
    columns: list[columns.Column]
    notes: list[str]


class Row(NamedTuple):
    line: int
    cells: list[str]
    """Without the empty ones at the end."""
    raw_width: int
    """How many cells the file has in this row."""

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


def read(content: bytes, options: Options) -> Sheet:
    rows, delimiter = _split(_decode(content, options.encoding))
    header = _find_header(rows, options.header_line)
    notes = [_left_out_note(row, "above the header") for row in rows if row.line < header.line]
    body = [row for row in rows if row.line > header.line and row.cells != header.cells]
    if len(body) > 1 and _is_units_row(body[0], body[1]):
        notes.append(_left_out_note(body.pop(0), "units"))
    while body and (reason := _footer_reason(body, header)):
        notes.append(_left_out_note(body.pop(), reason))
    for row in body:
        if len(row.cells) > header.raw_width:
            raise UnreadableFile(
                f"Line {row.line} has {len(row.cells)} cells, but the header on line {header.line} has "
                f"{header.raw_width}. Put quotes round any cell that holds {delimiter!r}, or choose the "
                "header's line under Options."
            )

    width = max(len(row.cells) for row in (header, *body))
    grid = zip(*(row.cells + [""] * (width - len(row.cells)) for row in (header, *body)), strict=True)
    used = [list(cells) for cells in grid if any(cells)]
    marks = options.decimal_mark or columns.decimal_marks({cell for cells in used for cell in cells[1:1000]})
    if marks == ".," and delimiter == "," and not any("," in cell for cells in used for cell in cells[1:]):
        marks = "."  # Where the comma is the decimal mark, spreadsheets do not separate with it.
    lines = [row.line for row in body]
    names = _column_names([cells[0] for cells in used])
    found = [
        columns.read(name, cells[1:], lines, marks, options.date_order)
        for name, cells in zip(names, used, strict=True)
    ]
    return Sheet(found, notes)


def _decode(content: bytes, encoding: str) -> str:
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UnreadableFile("This is a workbook or an archive. Save the sheet as CSV.")
    fix = "Choose its encoding under Options, or save it as CSV UTF-8."
    try:
        text = content.decode(encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise UnreadableFile(f"This file is not {encoding.upper()} text. {fix}") from None
    if "\0" in text:
        raise UnreadableFile(f"This file is not {encoding.upper()} text. {fix}")
    return text.removesuffix("\x1a")


def _split(text: str) -> tuple[list[Row], str]:
    """Return the non-empty rows, split at the delimiter that gives the most rows of equal width."""

    def consistency(delimiter: str) -> tuple[int, int]:
        sample = csv.reader(io.StringIO(text[:100_000], newline=None), delimiter=delimiter)
        widths = Counter(len(cells) for cells in islice(sample, 200) if len(cells) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    if declared := re.match(r'"?sep=(.)"?(?=[\r\n])', text):
        text, delimiter = text[declared.end() :], declared[1]
    else:
        delimiter = max("\t;,|", key=consistency) if any(consistency(mark)[0] for mark in "\t;,|") else ","
    source = io.StringIO(text, newline=None)
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True)
    rows, line = [], 1
    try:
        for raw_cells in reader:
            cells = [cell.strip() for cell in raw_cells]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                rows.append(Row(line, cells, len(raw_cells)))
            line = reader.line_num + 1
    except csv.Error as error:
        raise UnreadableFile(f"The row on line {line} cannot be read ({error}). Check its quotes.") from None
    if not rows:
        raise UnreadableFile("This file is empty.")
    return rows, delimiter


def _find_header(rows: list[Row], line: int | None) -> Row:
    """Return the first row that is as wide as the table. Line 0 stands for a table with no header."""
    if line == 0:
        return Row(0, [], max(row.raw_width for row in rows))
    if line is not None:
        if chosen := next((row for row in rows if row.line == line), None):
            return chosen
        raise UnreadableFile(f"No row starts on line {line}. Choose another header line under Options.")
    wide = [row for row in rows if row.filled > 1] or rows
    width = Counter(len(row.cells) for row in wide).most_common(1)[0][0]
    header = next(row for row in wide if len(row.cells) >= width)
    if data := next((cell for cell in header.cells if _is_data(cell)), None):
        raise UnreadableFile(
            f"Line {header.line} should name the columns, but holds {data!r}. "
            "Choose the header's line under Options, or 0 if there is none."
        )
    return header


def _is_data(cell: str) -> bool:
    is_year = re.fullmatch(r"(?:19|20)\d\d", cell)
    return not is_year and any(columns.parse_number(cell, mark) is not None for mark in ".,")


def _is_units_row(row: Row, below: Row) -> bool:
    """Return whether the row has only words, each of them above a number."""
    pairs = [(cell, under) for cell, under in zip_longest(row.cells, below.cells, fillvalue="") if cell]
    return len(row.cells) > 1 and all(not _is_data(cell) and _is_data(under) for cell, under in pairs)


def _footer_reason(body: list[Row], header: Row) -> str | None:
    """Return why the last row is not part of the table, if it is not."""
    last = body[-1]
    if _TOTAL.fullmatch(next(filter(None, last.cells))) and len(body) > 1:
        return "a total"
    if last.filled == 1 < header.filled:
        single_cell_rows = len(list(takewhile(lambda row: row.filled == 1, reversed(body))))
        above = body[-single_cell_rows - 1] if single_cell_rows < len(body) else header
        if last.line - above.line > single_cell_rows or last.raw_width < header.raw_width:
            return "below the table"
    return None


def _left_out_note(row: Row, reason: str) -> str:
    return f"Left out line {row.line} ({reason}): {' '.join(filter(None, row.cells)):.80}"


def _column_names(headings: list[str]) -> list[str]:
    """SQLite needs a name for each column, and names that differ only in case collide."""
    names: dict[str, str] = {}
    for position, heading in enumerate(headings, 1):
        name = " ".join(heading.split()) or f"column_{position}"
        while name.lower() in names:
            name += f"_{position}"
        names[name.lower()] = name
    return list(names.values())
