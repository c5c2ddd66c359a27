"""From navigation to the first result for the browser's own agent, with the files cached."""

from harness import TAGS, Bench
from report import Row

TITLE = "First result for the browser's agent, files cached"


def run(bench: Bench) -> list[Row]:
    scripts = ["browser-agent.js", "first-result.js"]
    urls = {
        name: bench.add_page(TAGS[name], scripts, "firstResult(callAsAgent)") for name in ("python", "theirs")
    }
    samples = bench.cached_visits(urls, "native")
    python, theirs = samples["python"], samples["theirs"]
    return [
        Row("Navigation to first result, Python tool", "ms", python["time"], theirs["time"], max_ratio=6),
        Row("Longest stall until then", "ms", python["stall"], theirs["stall"], max_ratio=2),
    ]
