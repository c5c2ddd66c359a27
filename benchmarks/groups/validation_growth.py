"""How the time of a validated call grows with its arguments."""

from statistics import median

from harness import PYTHON, Bench
from report import Row

TITLE = "Growth of validation"
# For each size after the first, the target is a multiple of the first's time.
WIDTHS = {200: None, 2000: 15}
DEPTHS = {4: None, 8: 4, 40: 15}
CASES = {
    "uniqueItems": ("`uniqueItems`, {:,} objects", WIDTHS),
    "unevaluatedItems": ("`unevaluatedItems`, {:,} objects", WIDTHS),
    "unevaluatedProperties": ("`unevaluatedProperties`, {:,} properties", WIDTHS),
    "enum": ("`enum` of {0:,} names, {0:,} items", WIDTHS),
    "anyOf": ("A recursive `anyOf`, valid, depth {}", DEPTHS),
    "oneOf": ("A recursive `oneOf`, invalid, depth {}", DEPTHS),
    "python": ("A Python tool's recursive discriminated union, depth {}", DEPTHS),
}


def run(bench: Bench) -> list[Row]:
    rows = []
    with bench.connected("ours", "validation-growth.js", PYTHON) as page:
        page.evaluate(
            "async () => { await WebMCP.runPython(await (await fetch('/expression_tool.py')).text()) }"
        )
        for kind, (label, sizes) in CASES.items():
            times = {
                size: page.evaluate(f"validationTimes('{kind}', {size}, {bench.rounds})") for size in sizes
            }
            usual = median(times[min(sizes)])
            for size, factor in sizes.items():
                target = round(factor * usual, 1) if factor else None
                rows.append(Row(label.format(size), "ms", times[size], max_value=target))
    return rows
