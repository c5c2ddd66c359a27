"""From navigation to an MCP client's first result, with the files cached."""

from harness import TAGS, Bench
from report import Row

TITLE = "First result over MCP, files cached"


def add_pages(bench: Bench) -> dict[str, str]:
    scripts = ["clients.js", "first-result.js"]
    return {name: bench.add_page(tag, scripts, "firstResult(connectAndCall)") for name, tag in TAGS.items()}


def run(bench: Bench) -> list[Row]:
    samples = bench.cached_visits(add_pages(bench))
    ours, python, theirs = samples["ours"], samples["python"], samples["theirs"]
    return [
        Row("Navigation to first result, JavaScript tool", "ms", ours["time"], theirs["time"], max_ratio=3.5),
        Row("The same, Python tool", "ms", python["time"], theirs["time"], max_ratio=12),
        Row("Longest stall until then, JavaScript tool", "ms", ours["stall"], theirs["stall"], max_ratio=2),
        Row("The same, Python tool", "ms", python["stall"], theirs["stall"], max_ratio=2),
        Row("Wasm memory, JavaScript tool", "MB", ours["memory"], max_value=48),
        Row("The same, Python tool", "MB", python["memory"], max_value=48),
    ]
