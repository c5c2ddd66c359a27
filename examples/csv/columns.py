"""Infers a column's type from its cells. An ambiguous column stays text, with a note."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal
from unicodedata import normalize

Value = str | int | float | None
Kind = Literal["integer", "decimal", "date", "text"]
ParsedCells = dict[str, Value]
"""The parsed value of each distinct cell of a column."""

_MISSING = re.compile(r"[-\N{EN DASH}\N{EM DASH}?]*|#?n/?a|nan|null|none", re.IGNORECASE)
# One number, with at most a word on each side: "12 kg" or "EUR 5", but not "A-17" or "12 High Street".
_AMOUNT = re.compile(r"(?:[^\d\s]+\s|\w{0,2}\$)?[^\w#]*(?!0\d)\d[\d.,'\s]*+[^\d\s]*")
_DIGIT = re.compile(r"\d")
_UNIT = re.compile(r"[$€£¥₹%]")
# Leading zeros, or more digits than a spreadsheet keeps, mark a code such as a postcode or an account.
_NUMBERS = {
    mark: re.compile(
        rf"[-+]?(?!(?:\d[{group} ']?){{16}})(?=\{mark}?\d)"
        rf"(?:0|[1-9]\d*|[1-9]\d{{0,2}}(?:[{group} ']\d{{2}})*(?:[{group} ']\d{{3}})+)?"
        rf"(?:\{mark}\d+)?(?:[eE][-+]\d\d?)?"
    )
    for mark, group in ((".", ","), (",", "."))
}
_TO_PYTHON_SYNTAX = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}
_NEGATIVE = re.compile(r"^\((.*)\)$|^(.*)-$")  # Accounting formats: (5) and 5-.
_SIGNS = str.maketrans("\N{MINUS SIGN}\N{RIGHT SINGLE QUOTATION MARK}", "-'")
_DATES = {
    "day": ["%d/%m/%Y", "%d/%m/%y", "%d-%m-%Y"],
    "month": ["%m/%d/%Y", "%m/%d/%y", "%m-%d-%Y"],
    "plain": ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d.%m.%y", "%d-%b-%Y", "%d-%b-%y"],
    "words": ["%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"],
}
_TIMES = ("", " %H:%M", " %H:%M:%S", "T%H:%M:%S", " %I:%M %p", " %I:%M:%S %p")


@dataclass
class Column:
    name: str
    kind: Kind
    values: list[Value]
    note: str = ""
    warn_on: Literal["use", "sum", None] = None
    """Whether the note is a warning for every query that reads the column, or for one that adds it up."""
    stray_rows: list[int] = field(default_factory=list)
    """The indexes of the words in a column that otherwise has numbers or dates."""

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("integer", "decimal")


def parse_number(cell: str, mark: str) -> int | float | None:
    """Return the number in a cell whose decimal mark is `mark`, or None if it is not a number."""
    text = cell
    if not _NUMBERS[mark].fullmatch(text):
        text = _UNIT.sub("", normalize("NFKC", cell).translate(_SIGNS)).strip()
        text = _NEGATIVE.sub(r"-\1\2", text)
        if not _NUMBERS[mark].fullmatch(text):
            return None
    text = text.translate(_TO_PYTHON_SYNTAX[mark])
    return int(text) if text.lstrip("-+").isdigit() else float(text)


def decimal_marks(cells: Iterable[str]) -> str:
    """Return the decimal mark that the cells use, or both marks if the cells are ambiguous or disagree."""
    seen = set()
    for cell in cells:
        if "." in cell or "," in cell:
            marks = [mark for mark in ".," if parse_number(cell, mark) is not None]
            if len(marks) == 1:
                seen.add(marks[0])
    return seen.pop() if len(seen) == 1 else ".,"


def read(name: str, cells: list[str], lines: list[int], marks: str, order: str, unit: str) -> Column:
    """`marks` are the decimal marks that the file may use. `order` and `unit` are the visitor's options."""
    filled = [cell for cell in dict.fromkeys(cells) if not _MISSING.fullmatch(cell)]

    def as_text(cell: str = "", reason: str = "", warn_on: Literal["use", "sum"] = "use") -> Column:
        note = reason and f"Kept as text: {cell[:40]!r} on line {lines[cells.index(cell)]} {reason}"
        return Column(name, "text", [cell or None for cell in cells], note, warn_on if note else None)

    if not filled:
        return as_text()
    numbers = [
        _parse_cells(filled, lambda cell, mark=mark: parse_number(cell.replace(unit, ""), mark))
        for mark in marks
    ]
    dates = [_parse_cells(filled, _date_parser(first)) for first in ([order] if order else ["day", "month"])]
    for candidates, choice in ((numbers, "decimal mark"), (dates, "date order")):
        complete = [parsed for parsed in candidates if len(parsed) == len(filled)]
        if not complete:
            continue
        if ambiguous := next((cell for cell in filled if complete[0][cell] != complete[-1][cell]), None):
            meanings = f"{complete[0][ambiguous]} or {complete[-1][ambiguous]}"
            return as_text(ambiguous, f"could be {meanings}. Choose the {choice} under Options.")
        values = [complete[0].get(cell) for cell in cells]
        if candidates is dates:
            return Column(name, "date", values)
        units = sorted(set(_UNIT.findall(all_text := "".join(filled))))
        units += [unit] if unit and unit in all_text and unit not in units else []
        if len(units) > 1:
            return as_text(next(cell for cell in filled if units[1] in cell), f"is not in {units[0]}.")
        kind: Kind = "decimal" if float in map(type, values) else "integer"
        return Column(name, kind, values, f"In {units[0]}." if units else "")

    best = max(numbers + dates, key=len)
    # Cells of digits alone that are not numbers are codes, such as postcodes.
    outliers = [cell for cell in filled if cell not in best and not cell.isdigit()]
    if outliers and _is_most(cells, best.__contains__):
        column = as_text(outliers[0], f"is not a {'number' if best in numbers else 'date'} like the others.")
        words = {cell for cell in outliers if not _DIGIT.search(cell)}
        column.stray_rows = [index for index, cell in enumerate(cells) if cell in words]
        return column
    if not outliers or not any(map(_DIGIT.search, filled)):
        return as_text()
    if _is_most(cells, _AMOUNT.fullmatch):
        return as_text(outliers[0], "is not a plain number. If it has a unit, enter that under Options.")
    return as_text(outliers[0], "is not a number.", "sum")


def _is_most(cells: list[str], matches: Callable[[str], object]) -> bool:
    """Return whether more than half of the cells that are not empty match."""
    return 2 * sum(map(bool, map(matches, cells))) > len(cells) - cells.count("")


def _parse_cells(cells: list[str], convert: Callable[..., Value]) -> ParsedCells:
    """Return the cells that convert. Stop early if most of the cells so far do not."""
    parsed: ParsedCells = {}
    for index, cell in enumerate(cells):
        if (value := convert(cell)) is not None:
            parsed[cell] = value
        elif index > 2 * len(parsed) + 20:
            break
    return parsed


def _date_parser(first: str) -> Callable[[str], str | None]:
    formats = [day + time for time in _TIMES for day in _DATES["plain"] + _DATES[first] + _DATES["words"]]

    def convert(cell: str) -> str | None:
        if not re.search(r"\d[-/., ].*\d\d", cell) or len(cell) > 32:
            return None
        for format in formats:
            with suppress(ValueError):
                moment = datetime.strptime(cell, format)
                # The next cell is likely to be written in the same way.
                formats.insert(0, formats.pop(formats.index(format)))
                return moment.isoformat(" ") if "%M" in format else moment.date().isoformat()
        return None

    return convert
