"""What forms cost at a usual size, and at ten times it."""

from statistics import median

from harness import Bench
from report import Row

TITLE = "Forms, at ten times the size"
# Each has its label, its expression, its usual size, and the most that ten times the size may cost.
# A cost that should not grow at all is allowed half as much again, for noise.
MEASURES = [
    ("Fill a form of {:,} fields", "timeFilling({})", 30, 15),
    ("An unrelated DOM change among {:,} elements", "timeChange({}, 5)", 1000, 1.5),
    ("An unrelated DOM change among {:,} forms", "timeChange(1000, {})", 5, 1.5),
]


def run(bench: Bench) -> list[Row]:
    url = bench.add_page(bench.tag("ours"), ["forms.js"])
    rows = []
    with bench.visit(url) as page:
        page.evaluate("WebMCP.start()")
        for label, expression, size, max_growth in MEASURES:
            page.evaluate(expression.format(size))
            usual, large = (
                [page.evaluate(expression.format(count)) for _ in range(bench.rounds)]
                for count in (size, 10 * size)
            )
            rows.append(Row(label.format(size), "ms", usual))
            limit = float(f"{max_growth * median(usual):.3g}")
            rows.append(Row(label.format(10 * size), "ms", large, max_value=limit))
    return rows
