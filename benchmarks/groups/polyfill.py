"""The page calls its own JavaScript tool, in a browser without WebMCP and in one with it."""

from harness import Bench
from report import Row, compared

from .agent import PAGE

TITLE = "Files cached: a JavaScript tool and `executeTool`"


def run(bench: Bench) -> list[Row]:
    samples = bench.cached_visits(bench.add_pages(["first-result.js"], "firstResult(registerAndExecute)"))
    native = bench.cached_visits({"ours": bench.add_page(bench.tag("ours"), *PAGE)}, "native")
    return [
        compared("First result, the polyfill", "ms", samples, "time"),
        compared("First result, native WebMCP", "ms", native, "time"),
    ]
