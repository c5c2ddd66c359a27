"""Writes measurements as a Markdown table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import median

UNITS = {"ms": 1, "bytes": 1, "KB": 1024, "MB": 1e6}


@dataclass(frozen=True)
class Row:
    """Samples are in milliseconds or bytes.

    The target is `max_ratio` of theirs, `max_of_baseline`, or `max_value` in the row's unit.
    """

    label: str
    unit: str
    ours: Sequence[float]
    theirs: Sequence[float] = ()
    baseline: Sequence[float] = ()
    max_ratio: float | None = None
    max_of_baseline: float | None = None
    max_value: float | None = None


def compared(
    label: str, unit: str, samples: Mapping[str, Mapping[str, list[float]]], measure: str, **target: float
) -> Row:
    """Return the row for one measure of each runtime."""
    return Row(label, unit, **{runtime: each[measure] for runtime, each in samples.items()}, **target)


def table(groups: Mapping[str, list[Row]], baseline: str | None, *, ranges: bool) -> Iterator[str]:
    """`groups` has the rows under each title, and `baseline` is the earlier commit's name."""
    columns = {"ours": "pywebmcp", "baseline": f"`{baseline}`", "theirs": "`@mcp-b/global`, or as named"}
    if not baseline:
        del columns["baseline"]
    yield f"| Measure | {' | '.join(columns.values())} | Target |"
    yield "|---" * (len(columns) + 2) + "|"
    for title, rows in groups.items():
        yield f"| **{title}** |" + " |" * (len(columns) + 1)
        for row in rows:
            cells = [_summary(getattr(row, runtime), row.unit, ranges) for runtime in columns]
            yield f"| {' | '.join([row.label, *cells, _target(row)])} |"


def _number(value: float, unit: str = "") -> str:
    return f"{value:,.0f}" if unit == "bytes" else f"{float(f'{value:.3g}'):,g}"


def _summary(samples: Sequence[float], unit: str, ranges: bool) -> str:
    if not samples:
        return ""
    low, middle, high = (_number(pick(samples) / UNITS[unit], unit) for pick in (min, median, max))
    return f"{middle} {unit} ({low} to {high})" if ranges and low != high else f"{middle} {unit}"


def _target(row: Row) -> str:
    for limit, others, name in (
        (row.max_ratio, row.theirs, "theirs"),
        (row.max_of_baseline, row.baseline, "baseline"),
    ):
        if limit and others:
            ratio = median(row.ours) / median(others)
            return f"{limit:g} of {name}: {'met' if ratio <= limit else 'missed'} ({ratio:.2f})"
    if row.max_value is None:
        return ""
    is_met = median(row.ours) / UNITS[row.unit] <= row.max_value
    return f"{row.max_value:,g} {row.unit}: {'met' if is_met else 'missed'}"
