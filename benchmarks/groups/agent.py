"""From navigation to the browser's agent's first result from a Python tool. Theirs is a JavaScript tool."""

from harness import PYTHON, Bench
from report import Row, compared

TITLE = "Files cached: a Python tool and the browser's agent"
PAGE = ["browser-agent.js", "first-result.js"], "firstResult(callAsAgent)"


def run(bench: Bench) -> list[Row]:
    samples = bench.cached_visits(bench.add_pages(*PAGE, PYTHON), "native")
    return [
        compared("First result", "ms", samples, "time", max_of_baseline=0.5),
        compared("Longest stall", "ms", samples, "stall", max_ratio=2),
    ]
