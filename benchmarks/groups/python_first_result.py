"""From navigation to an MCP client's first result from a Python tool. Theirs is a JavaScript tool."""

from harness import PYTHON, Bench
from report import Row, compared

from .first_result import PAGE

TITLE = "Files cached: a Python tool over MCP"


def run(bench: Bench) -> list[Row]:
    samples = bench.cached_visits(bench.add_pages(*PAGE, PYTHON), second=True)
    return [
        compared("First result", "ms", samples, "time", max_of_baseline=0.5),
        compared("First result on a tab's second page", "ms", samples, "second"),
        compared("Longest stall", "ms", samples, "stall", max_ratio=2),
        Row("Wasm memory", "MB", samples["ours"]["memory"], max_value=48),
    ]
