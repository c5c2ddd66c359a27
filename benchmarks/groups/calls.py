"""What an MCP client waits for once Python is running."""

from harness import Bench
from report import Row, compared

TITLE = "Python is running: JavaScript tools over MCP"
MEASURES = {"small": "roundTrip()", "1 MB": "largeResult(1e6)", "10 MB": "largeResult(1e7)"}


def run(bench: Bench) -> list[Row]:
    samples = bench.repeat_when_connected("connected.js", MEASURES)
    for _ in range(min(bench.rounds, 3)):
        for runtime, measures in samples.items():
            with bench.connected(runtime, "connected.js") as page:
                measures["many"].append(page.evaluate("registerAndList(1000)"))
    return [
        compared("A small call", "ms", samples, "small", max_ratio=1.5),
        compared("A 1 MB result", "ms", samples, "1 MB", max_ratio=4),
        compared("A 10 MB result", "ms", samples, "10 MB"),
        compared("1,000 tools through `navigator.modelContext`", "ms", samples, "many", max_ratio=1.2),
    ]
