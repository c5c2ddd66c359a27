"""Finds the numbers that a sum would count twice. It goes by arithmetic and shape, never by a label."""

from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import accumulate, islice, pairwise
from math import isclose
from typing import NamedTuple

from columns import Column

ROUNDING = 0.01
"""How far a total may be from the sum of its rows, as a share of the total."""

# These limits keep the time linear in the number of rows.
MAX_CANDIDATES = 6
MAX_SUBTOTALS = 50
SAMPLE_ROWS = 100

Series = dict[int, float]
"""Numbers by their row's index, without blanks and zeros."""


class Split(NamedTuple):
    """One way to read the first values of a column as blocks, each of which ends with its total."""

    end: int = 0
    blocks: int = 0
    plain_count: int = 0
    """How many of the values are not totals."""
    plain_sum: float = 0
    before: "Split | None" = None

    def extend(self, size: int, block_sum: float) -> "Split":
        """Add a block and its total. A total of subtotals has an empty block."""
        blocks = self.blocks + (size > 0)
        return Split(self.end + size + 1, blocks, self.plain_count + size, self.plain_sum + block_sum, self)

    def history(self) -> Iterator["Split"]:
        split = self
        while split.before:
            yield split
            split = split.before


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
    rows = zip(*(column.values[:SAMPLE_ROWS] for column in numeric), strict=True)
    amounts = [{round(abs(value), 2) for value in row if value} for row in rows]

    def is_running(column: Column) -> bool:
        pairs = enumerate(pairwise(column.values[:SAMPLE_ROWS]))
        steps = {row: round(abs(a - b), 2) for row, (a, b) in pairs if a and b}
        # The amount is in the later row, which is the upper one in a file that has the newest first.
        matches = max(sum(step in amounts[row + later] for row, step in steps.items()) for later in (0, 1))
        return len(set(steps.values())) > 1 and matches > 0.8 * len(steps)

    return [column for column in numeric if is_running(column)]


def _amounts(columns: list[Column]) -> Iterator[Series]:
    """Yield each series of numbers that a total could sum."""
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
    """Yield the position of each value of 10 or more that is the sum of any two or more just before it."""
    cents = [round(100 * value) for value in values]
    earlier_sums, total = set(), 0
    for position, (previous, value) in enumerate(pairwise(cents), 1):
        if abs(value) >= 1000 and total + previous - value in earlier_sums:
            yield position
        earlier_sums.add(total)
        total += previous


def _block_totals(values: list[float]) -> list[int]:
    """Return the position of each value that sums the block since the start, or since an earlier total.

    Any match may be chance, so several splits are candidates at once. One is accepted if its last match
    is striking, or if its blocks cover the whole column.
    """
    sum_before = list(accumulate(values, initial=0))
    largest_before = list(accumulate(map(abs, values), max, initial=0))
    out_of_reach = 20 * largest_before[-1]
    start = accepted = Split()
    candidates: deque[Split] = deque(maxlen=MAX_CANDIDATES)
    for position, value in enumerate(values):
        # These two checks save time where a block's sum is too large for a value to be its total.
        if candidates and abs(sum_before[position] - sum_before[candidates[0].end]) > out_of_reach:
            candidates.popleft()
        if not candidates and abs(sum_before[position] - value) > abs(value):
            continue
        for split in (start, *candidates):
            size, block_sum = position - split.end, sum_before[position] - sum_before[split.end]
            if _is_total(value, split, size, block_sum):
                candidates.append(split.extend(size, block_sum))
                if abs(value) > largest_before[position] and _is_striking(value, size, block_sum):
                    accepted = candidates[-1]
                break
    if candidates and _covers_column(candidates[-1], values):
        accepted = candidates[-1]
    return [split.end - 1 for split in accepted.history()]


def _covers_column(split: Split, values: list[float]) -> bool:
    """Small numbers often add up by chance, but seldom in blocks that go on to the last row."""
    is_varied = split.blocks == 1 or len(set(values)) > 3
    has_real_blocks = split.plain_count >= 1.5 * split.blocks  # A repeated value is a block of one.
    return split.end == len(values) and is_varied and has_real_blocks


def _is_total(value: float, split: Split, size: int, block_sum: float) -> bool:
    """Return whether the value sums everything so far, the last few subtotals, or its block."""
    if split.blocks and _is_about(value, split.plain_sum + block_sum):
        return True
    if size == 0:
        earlier_splits = islice(split.history(), 1, MAX_SUBTOTALS)
        return any(_is_about(value, split.plain_sum - earlier.plain_sum) for earlier in earlier_splits)
    return isclose(value, block_sum) if size == 1 else _is_about(value, block_sum)


def _is_about(total: float, exact: float) -> bool:
    return abs(total - exact) <= ROUNDING * abs(total) or total == round(exact)


def _is_striking(total: float, size: int, block_sum: float) -> bool:
    """Return whether a match is too good to be chance, whatever follows it."""
    significant_digits = len(f"{abs(total):g}".replace(".", "").strip("0"))
    is_precise = size > 1 and significant_digits > 2
    is_long = size > 2 and abs(total) >= 10
    return isclose(total, block_sum) and (is_precise or is_long)
