"""Infers a column's type from its cells. An ambiguous column stays text, with a note."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Literal
from unicodedata import normalize

Value = str | int | float | None
Kind = Literal["integer", "decimal", "date", "text"]
ParsedCells = dict[str, Value]
"""The parsed value of each distinct cell of a column."""

_MISSING = {"", "-", "--", "\N{EN DASH}", "\N{EM DASH}", "?", "n/a", "na", "nan", "null", "none"}
_MISSING |= {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?"}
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


def read(name: str, cells: list[str], lines: list[int], marks: str, order: str) -> Column:
    """`marks` are the decimal marks that the file may use, and `order` is "day", "month" or empty."""
    filled = [cell for cell in dict.fromkeys(cells) if cell.lower() not in _MISSING]

    def as_text(cell: str = "", reason: str = "") -> Column:
        note = reason and f"Kept as text: {cell!r} on line {lines[cells.index(cell)]} {reason}"
        return Column(name, "text", [cell or None for cell in cells], note)

    if not filled:
        return as_text()
    numbers = [_parse_cells(filled, lambda cell, mark=mark: parse_number(cell, mark)) for mark in marks]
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
        units = sorted({unit for cell in filled for unit in _UNIT.findall(cell)})
        if len(units) > 1:
            return as_text(next(cell for cell in filled if units[1] in cell), f"is not in {units[0]}.")
        kind: Kind = "decimal" if float in map(type, values) else "integer"
        return Column(name, kind, values, f"In {units[0]}." if units else "")
    best = max(numbers + dates, key=len)
    if 2 * len(best) > len(filled):
        outlier = next(cell for cell in filled if cell not in best)
        if outlier.isdigit():
            return as_text()
        return as_text(outlier, f"is not a {'number' if best in numbers else 'date'} like the others.")
    return as_text()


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
