"""The browser's own agent calls a backend tool, and a hand-written tool that calls `fetch`."""

from harness import Bench
from report import Row
from servers import serve

from .first_visit import NETWORK

TITLE = "The browser's agent and a backend tool, beside `registerTool` with `fetch`"
SCRIPTS = ["common.js", "browser-agent.js", "first-result.js"]
DOWNLOADED = """[...performance.getEntriesByType("navigation"), ...performance.getEntriesByType("resource")]
  .filter(({ name }) => name.startsWith(`${location.origin}/`) && !name.endsWith("/favicon.ico"))
  .reduce((sum, entry) => sum + entry.encodedBodySize, 0)"""


def run(bench: Bench) -> list[Row]:
    scripts = "".join(f'<script src="{bench.site.origin}/{name}"></script>' for name in SCRIPTS)
    with serve("fastapi", scripts=scripts) as origin:
        urls = {runtime: f"{origin}/pages/{runtime}" for runtime in ("ours", "theirs")}
        # These visits are short and their times vary, so they get more rounds.
        cached = bench.cached_visits(urls, "native", 4 * bench.rounds)
        times, sizes = [], []
        for url in urls.values():
            with bench.visit(url, "native", empty_cache=True, network=NETWORK) as page:
                times.append([page.evaluate("outcome")["time"]])
                sizes.append([page.evaluate(DOWNLOADED)])
    return [
        Row("Download in all, with the page and the replies", "KB", *sizes, max_value=16),
        Row(
            "First result, files cached",
            "ms",
            cached["ours"]["time"],
            cached["theirs"]["time"],
            max_ratio=1.2,
        ),
        Row("The same on a first visit, at 20 Mbit/s and 40 ms", "ms", *times),
    ]
