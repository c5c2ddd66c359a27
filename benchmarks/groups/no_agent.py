"""What a page costs a visitor who brings no agent."""

from harness import TAGS, Bench
from report import Row

TITLE = "No agent"


def _download(bench: Bench, url: str, setup: str) -> list[float]:
    with bench.visit(url, setup, empty_cache=True) as page:
        page.evaluate("async () => void (await outcome)")
        page.wait_for_load_state("networkidle")
        return [bench.downloaded_bytes()]


def run(bench: Bench) -> list[Row]:
    urls = {
        name: bench.add_page(TAGS[name], ["loading.js"], "loadAndRegister()") for name in ("ours", "theirs")
    }
    plain = [_download(bench, url, "plain") for url in urls.values()]
    native = [
        _download(
            bench, bench.add_page(TAGS[name], ["browser-agent.js"], "provideEcho().then(findEcho)"), "native"
        )
        for name in ("python", "theirs")
    ]
    # These visits are short, and their times vary the most.
    times = bench.cached_visits(urls, rounds=3 * bench.rounds)
    return [
        Row("Download, gzip", "KB", *plain, max_value=10),
        Row("The same, native WebMCP and a Python tool", "KB", *native, max_value=16),
        Row(
            "Load the script and register 20 tools",
            "ms",
            times["ours"]["time"],
            times["theirs"]["time"],
            max_ratio=0.1,
        ),
    ]
