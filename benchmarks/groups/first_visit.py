"""From navigation to an MCP client's first result, with an empty cache and a slow network."""

from harness import PYTHON, Bench, Samples, new_samples
from report import Row, compared

from .first_result import PAGE

TITLE = "First visit, over MCP at 20 Mbit/s and 40 ms"
NETWORK = {"offline": False, "latency": 40, "downloadThroughput": 20e6 / 8, "uploadThroughput": 20e6 / 8}


def _visit_once(bench: Bench, urls: dict[str, str]) -> Samples:
    """The network decides these times, so one visit is enough."""
    samples = new_samples()
    for runtime, url in urls.items():
        with bench.visit(url, empty_cache=True, network=NETWORK) as page:
            time = page.evaluate("outcome")["time"]
            samples[runtime].update(time=[time], size=[page.evaluate(f"downloadedBefore({time})")])
    return samples


def run(bench: Bench) -> list[Row]:
    javascript = _visit_once(bench, bench.add_pages(*PAGE))
    python = _visit_once(bench, bench.add_pages(*PAGE, PYTHON))
    brotli = _visit_once(bench, {"ours": bench.add_pages(*PAGE, PYTHON, "brotli")["ours"]})
    return [
        compared("Download, JavaScript tool, gzip", "MB", javascript, "size", max_value=5.5),
        compared("Download, Python tool, gzip", "MB", python, "size", max_value=7.5),
        compared("Download, Python tool, brotli", "MB", brotli, "size", max_value=6),
        compared("First result, JavaScript tool, gzip", "ms", javascript, "time"),
        compared("First result, Python tool, gzip", "ms", python, "time"),
    ]
