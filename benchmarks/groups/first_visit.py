"""From navigation to an MCP client's first result, with an empty cache and a slow network."""

from harness import Bench
from report import Row

from .first_result import add_pages

TITLE = "First visit, at 20 Mbit/s and 40 ms"
NETWORK = {"offline": False, "latency": 40, "downloadThroughput": 20e6 / 8, "uploadThroughput": 20e6 / 8}


def run(bench: Bench) -> list[Row]:
    times, sizes = {}, {}
    # The network decides these times, so one visit is enough.
    for runtime, url in add_pages(bench).items():
        with bench.visit(url, empty_cache=True, network=NETWORK) as page:
            times[runtime] = [page.evaluate("outcome")["time"]]
            sizes[runtime] = [bench.downloaded_bytes()]
    return [
        Row("Download, gzip, JavaScript tool", "MB", sizes["ours"], sizes["theirs"], max_value=5.5),
        Row("The same, Python tool", "MB", sizes["python"], sizes["theirs"], max_value=9.3),
        Row("Navigation to first result, JavaScript tool", "ms", times["ours"], times["theirs"]),
        Row("The same, Python tool", "ms", times["python"], times["theirs"]),
    ]
