"""Finds the table in a CSV file as spreadsheets save it, and the rows in it that may not belong."""

import csv
import io
import re
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import checks
import columns

Progress = Callable[[str, float], Awaitable[object]]
"""Receives the current step, and the share of the work that is done."""


class UnreadableFile(Exception):
    """The message names the cause and the fix."""


@dataclass
class Options:
    """The visitor's settings for one file. Those left empty are detected."""

    encoding: str = "utf-8"
    header_line: int | None = None
    decimal_mark: str = ""
    date_order: str = ""
    unit: str = ""
    left_out: list[int] = field(default_factory=list)
    """The lines whose rows do not count."""
    confirmed: list[int] = field(default_factory=list)
    """The lines whose rows count, whatever they look like."""


class Row(NamedTuple):
    line: int
    cells: list[str]
    """Without the empty ones at the end."""
    raw_width: int
    """How many cells the file has in this row."""

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


@dataclass
class Sheet:
    columns: list[columns.Column]
    notes: list[str]
    header: Row
    rows: list[Row]
    """All the rows below the header, whether they count or not."""
    doubts: dict[int, str]
    """For each line that counts but perhaps should not, the reason."""


async def read(content: bytes, options: Options, progress: Progress) -> Sheet:
    await progress("Splitting rows", 0.1)
    rows, delimiter = _split(_decode(content, options.encoding))
    header = _find_header(rows, options.header_line)
    below = [row for row in rows if row.line > header.line and row.cells != header.cells]
    left_out = set(options.left_out)
    body = [row for row in below if row.line not in left_out]
    notes = _left_out_notes([row for row in rows if row.line < header.line], "above the header")
    notes += _left_out_notes([row for row in below if row.line in left_out], "the visitor's choice")
    if row := next((row for row in body if len(row.cells) > header.raw_width), None):
        raise UnreadableFile(
            f"Line {row.line} has {len(row.cells)} cells, but the header on line {header.line} has "
            f"{header.raw_width}. Put quotes round any cell that holds {delimiter!r}, or choose the "
            "header's line under Options."
        )

    width = max(len(row.cells) for row in (header, *body))
    grid = zip(*(row.cells + [""] * (width - len(row.cells)) for row in (header, *body)), strict=True)
    used = [list(cells) for cells in grid if any(cells)]
    if not used:
        raise UnreadableFile("Every row is left out. Choose the file again.")
    marks = options.decimal_mark or columns.decimal_marks({cell for cells in used for cell in cells[1:1000]})
    if marks == ".," and delimiter == "," and not any("," in cell for cells in used for cell in cells[1:]):
        marks = "."  # Where the comma is the decimal mark, spreadsheets do not separate with it.
    lines = [row.line for row in body]
    found: list[columns.Column] = []
    for name, cells in zip(_column_names([cells[0] for cells in used]), used, strict=True):
        await progress(f"Reading the column {name}", 0.3 + 0.4 * len(found) / len(used))
        found.append(columns.read(name, cells[1:], lines, marks, options.date_order, options.unit))

    await progress("Looking for totals", 0.7)
    for column in checks.find_running_totals(found):
        column.note, column.warn_on = "Looks like a running total, so its sum counts rows many times.", "sum"
    doubts = _misfits(header, body, found)
    doubts |= {lines[index]: "looks like a total of other rows" for index in checks.find_totals(found)}
    doubts = {line: doubts[line] for line in sorted(doubts.keys() - options.confirmed)}
    return Sheet(found, notes, header, below, doubts)


def _misfits(header: Row, body: list[Row], found: list[columns.Column]) -> dict[int, str]:
    """Return the lines that do not fit the columns, each with the reason."""
    widths = {header.raw_width, *dict(Counter(row.raw_width for row in body).most_common(1))}
    misfits = {
        row.line: f"has {row.raw_width} cells, where the header has {header.raw_width}"
        for row in body
        if row.raw_width not in widths
    }
    for column in found:
        for index in column.stray_rows:
            misfits[body[index].line] = f"has a word under {column.name}"
        # A balance that is brought forward, or a total that is out of date, sums nothing in the file.
        gaps = [index for index, value in enumerate(column.values) if value is None]
        if not column.is_numeric and len(body) > 2 * len(gaps) and set(gaps) <= {0, len(body) - 1}:
            misfits |= {body[index].line: f"has no {column.name}" for index in gaps}
    return misfits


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


def _left_out_notes(rows: list[Row], reason: str) -> list[str]:
    notes = [f"Left out line {row.line} ({reason}): {' '.join(filter(None, row.cells)):.80}" for row in rows]
    return notes if len(notes) <= 20 else [*notes[:19], f"Left out {len(notes) - 19} more lines ({reason})."]


def _column_names(headings: list[str]) -> list[str]:
    """SQLite needs a name for each column, and names that differ only in case collide."""
    names: dict[str, str] = {}
    for position, heading in enumerate(headings, 1):
        name = " ".join(heading.split()) or f"column_{position}"
        while name.lower() in names:
            name += f"_{position}"
        names[name.lower()] = name
    return list(names.values())
