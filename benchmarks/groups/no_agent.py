"""What a page costs a visitor who brings no agent."""

from harness import PYTHON, Bench, new_samples
from report import Row, compared

TITLE = "No agent"


def run(bench: Bench) -> list[Row]:
    plain = bench.add_pages(["loading.js"], "loadAndRegister()")
    native = bench.add_pages(["browser-agent.js"], "provideEcho().then(findEcho).then(() => {})", PYTHON)
    sizes = new_samples()
    for setup, urls in {"plain": plain, "native": native}.items():
        for runtime, url in urls.items():
            with bench.visit(url, setup, empty_cache=True) as page:
                page.evaluate("outcome")
                page.wait_for_load_state("networkidle")
                sizes[runtime][setup].append(page.evaluate("downloadedBefore(Infinity)"))
    # These visits are short, and their times vary the most.
    times = bench.cached_visits(plain, rounds=2 * bench.rounds)
    return [
        compared("Download, gzip", "bytes", sizes, "plain", max_value=10_240),
        compared("The same with native WebMCP and a Python tool", "bytes", sizes, "native", max_value=16_384),
        compared("Load and register 20 tools", "ms", times, "time", max_ratio=0.1),
    ]
