"""Calls whose result is one long text."""

from harness import Bench
from report import Row

TITLE = "Large results"


def run(bench: Bench) -> list[Row]:
    expressions = {"1 MB": "largeResult(1e6)", "10 MB": "largeResult(1e7)"}
    samples = bench.repeat_when_connected("connected.js", expressions)
    ours, theirs = samples["ours"], samples["theirs"]
    return [
        Row("A 1 MB result", "ms", ours["1 MB"], theirs["1 MB"], max_ratio=4),
        Row("A 10 MB result", "ms", ours["10 MB"], theirs["10 MB"]),
    ]
