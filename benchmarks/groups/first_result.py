"""From navigation to an MCP client's first result, with the files cached."""

from harness import Bench
from report import Row, compared

TITLE = "Files cached: a JavaScript tool over MCP"
PAGE = ["client.js", "first-result.js"], "firstResult(connectAndCall)"


def run(bench: Bench) -> list[Row]:
    gzip = bench.cached_visits(bench.add_pages(*PAGE), second=True)
    plain = bench.cached_visits(bench.add_pages(*PAGE, host="plain"))
    return [
        compared("First result, host compresses `.wasm`", "ms", gzip, "time", max_of_baseline=0.5),
        compared("First result, host does not", "ms", plain, "time", max_of_baseline=0.5),
        compared("First result on a tab's second page", "ms", gzip, "second"),
        compared("Longest stall, host compresses `.wasm`", "ms", gzip, "stall", max_ratio=2),
        compared("Longest stall, host does not", "ms", plain, "stall", max_ratio=2),
    ]
