"""Writes measurements as a Markdown table."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

HEADER = "| Measure | pywebmcp | `@mcp-b/global`, or as named | Ratio | Target |\n|---|---|---|---|---|"
UNITS = {"ms": 1, "KB": 1024, "MB": 1e6}


@dataclass(frozen=True)
class Row:
    """Samples are in milliseconds or bytes. The target is `max_ratio`, or `max_value` in the row's unit."""

    label: str
    unit: str
    ours: Sequence[float]
    theirs: Sequence[float] = ()
    max_ratio: float | None = None
    max_value: float | None = None

    @property
    def ratio(self) -> float:
        return median(self.ours) / median(self.theirs)


def table_rows(title: str, rows: list[Row]) -> list[str]:
    lines = [f"| **{title}** | | | | |"]
    for row in rows:
        ratio = _number(row.ratio) if row.theirs else ""
        cells = [row.label, _summary(row.ours, row.unit), _summary(row.theirs, row.unit), ratio, _target(row)]
        lines.append(f"| {' | '.join(cells)} |")
    return lines


def _number(value: float) -> str:
    return f"{float(f'{value:.3g}'):,g}"


def _summary(samples: Sequence[float], unit: str) -> str:
    """Give the median, and the range if there is one."""
    if not samples:
        return ""
    low, middle, high = (_number(pick(samples) / UNITS[unit]) for pick in (min, median, max))
    return f"{middle} {unit}" if low == high else f"{middle} {unit} ({low} to {high})"


def _target(row: Row) -> str:
    if row.max_ratio is not None:
        target, is_met = f"{row.max_ratio:g}", row.ratio <= row.max_ratio
    elif row.max_value is not None:
        target, is_met = f"{row.max_value:g} {row.unit}", median(row.ours) / UNITS[row.unit] <= row.max_value
    else:
        return ""
    return f"{target}: {'met' if is_met else 'missed'}"
