"""Finds the numbers that a sum would count twice. It goes by arithmetic and shape, never by a label."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from columns import Column

ROUNDING = 0.01
"""How far a total may be from the sum of its rows, as a share of the total."""

Series = dict[int, float]
"""Numbers by their row's index, without blanks and zeros."""


class Split(NamedTuple):
    """One way to read the first values of a column as blocks, each of which ends with its total."""

    end: int
    totals: int
    plain_sum: float
    """The sum of the values that are not totals."""
    before: "Split | None"


def find_totals(columns: list[Column]) -> set[int]:
    """Return the indexes of the rows that look like totals of the rows above or below them."""
    totals: set[int] = set()
    groups = _rows_with_gaps(columns)
    for series in _amounts(columns):
        for rows in (list(series), list(reversed(series))):
            values = [series[row] for row in rows]
            totals.update(rows[position] for position in _block_totals(values))
            run_totals = {rows[position] for position in _run_totals(values)} if groups else set()
            # One row may match by chance, but not most of the rows that have the same gaps.
            for group in groups:
                if 2 * len(matching := run_totals & group) > len(group):
                    totals |= matching
    return totals


def find_running_totals(columns: list[Column]) -> list[Column]:
    """Return the columns, such as a balance, that change from row to row by another column's amount."""
    numeric = [column for column in columns if column.is_numeric]
    rows = zip(*(column.values[:100] for column in numeric), strict=True)
    amounts = [{round(abs(value), 2) for value in row if value} for row in rows]

    def is_running(column: Column) -> bool:
        pairs = enumerate(pairwise(column.values[:100]))
        steps = {row: round(abs(a - b), 2) for row, (a, b) in pairs if a and b}
        # The amount is in the later row, which is the upper one in a file that has the newest first.
        matches = max(sum(step in amounts[row + later] for row, step in steps.items()) for later in (0, 1))
        return len(set(steps.values())) > 1 and matches > 0.8 * len(steps)

    return [column for column in numeric if is_running(column)]


def _amounts(columns: list[Column]) -> Iterator[Series]:
    if columns[0].values[:3] == [1, 2, 3]:
        columns = columns[1:]  # Row numbers.
    numeric = [column.values for column in columns if column.is_numeric]
    all_series = [{row: value for row, value in enumerate(values) if value} for values in numeric]
    yield from all_series
    # A closing balance covers both debits and credits, and debits are written with either sign.
    for debits, credits in pairwise(all_series):
        if debits.keys().isdisjoint(credits):
            for sign in (1, -1):
                both = credits | {row: sign * value for row, value in debits.items()}
                yield dict(sorted(both.items()))


def _rows_with_gaps(columns: list[Column]) -> list[set[int]]:
    """Group the rows that leave a column of text or dates empty, by which columns those are."""
    labels = [column.values for column in columns if not column.is_numeric]
    groups = defaultdict(set)
    for index, row in enumerate(zip(*labels, strict=True)):
        if None in row:
            groups[tuple(value is None for value in row)].add(index)
    return list(groups.values())


def _run_totals(values: list[float]) -> Iterator[int]:
    """Yield the position of each value that is the sum of any two or more just before it."""
    sums = [round(total, 2) for total in accumulate(values, initial=0)]
    earlier = set()
    for position in range(2, len(values)):
        earlier.add(sums[position - 2])
        if abs(values[position]) >= 10 and round(sums[position] - values[position], 2) in earlier:
            yield position


def _block_totals(values: list[float]) -> Iterator[int]:
    """Yield the position of each value that sums the block since the start, or since an earlier total."""
    sums = list(accumulate(values, initial=0))
    peaks = list(accumulate(map(abs, values), max, initial=0))
    start = found = Split(0, 0, 0, None)
    recent: list[Split] = []  # Any of these may be chance. Keeping few keeps the time linear.
    for position, value in enumerate(values):
        for split in (start, *recent):
            size, block = position - split.end, sums[position] - sums[split.end]
            plain_sum = split.plain_sum + block
            if size == 0:  # A total of subtotals.
                is_total = any(_is_about(value, plain_sum - s.plain_sum) for s in _earlier(split, 50))
            else:
                is_total = abs(block - value) < 1e-6 if size == 1 else _is_about(value, block)
            if is_total or (split.totals and _is_about(value, plain_sum)):
                new = Split(position + 1, split.totals + 1, plain_sum, split)
                recent = [*recent[-5:], new]
                # Small numbers often add up by chance, but seldom in blocks that go on to the last row.
                is_complete = new.end == len(values) and (size == 0 or 2 * new.totals < new.end)
                is_striking = size > 1 and abs(block - value) < 1e-6 and abs(value) > peaks[position]
                digits = len(f"{abs(value):g}".replace(".", "").strip("0"))
                if is_complete or (is_striking and (digits > 2 or (size > 2 and abs(value) >= 10))):
                    found = new
                break
        # Give up on a block once its sum is far beyond every value.
        if recent and abs(sums[position] - sums[recent[0].end]) > 20 * peaks[-1]:
            del recent[0]
    while found.before:
        yield found.end - 1
        found = found.before


def _earlier(split: Split, limit: int) -> Iterator[Split]:
    while (split := split.before) and (limit := limit - 1):
        yield split


def _is_about(total: float, exact: float) -> bool:
    return abs(total - exact) <= ROUNDING * abs(total) or total == round(exact)
