"""Registering many tools at once, and listing them."""

from harness import Bench
from report import Row

TITLE = "Many tools"


def _time(bench: Bench, runtime: str, count: int) -> float:
    with bench.connected(runtime, "connected.js") as page:
        return page.evaluate(f"registerAndList({count})")


def run(bench: Bench) -> list[Row]:
    ours = [_time(bench, "ours", 1000) for _ in range(min(bench.rounds, 3))]
    # Theirs lists every tool again after each registration: 1,000 take it 20 seconds, and 2,000 a minute.
    theirs = [_time(bench, "theirs", 1000)]
    return [
        Row("Register 1,000 tools and list them", "ms", ours, theirs, max_ratio=1),
        Row("The same, 10,000 tools", "ms", [_time(bench, "ours", 10_000)]),
    ]
