"""The browser's own agent calls a Python tool, for each value of `data-webmcp-thread`."""

from harness import PAGES, WARM_UP_VISITS, Bench, new_samples
from report import Row

from .agent import PAGE

TITLE = "Files cached: the browser's agent and each thread"
THREADS = ("page", "worker", "shared")


def add_page(bench: Bench, runtime: str, number: int) -> str:
    """Each number has its own tools file, and so its own shared worker."""
    file = f"/{number}/tools.py"
    bench.serve(file, (PAGES / "tools.py").read_bytes())
    attributes = f'data-webmcp-python="{file}" data-webmcp-thread="{runtime}" data-webmcp-user="anyone"'
    return bench.add_page(bench.tag("ours" if runtime in THREADS else runtime, attributes), *PAGE)


def run(bench: Bench) -> list[Row]:
    samples, warm_up = new_samples(), new_samples()
    for number in range(WARM_UP_VISITS + bench.rounds):
        for runtime in (*THREADS, "theirs"):
            found = (warm_up if number < WARM_UP_VISITS else samples)[runtime]
            url = add_page(bench, runtime, number)
            with bench.visit(url, "native") as page:
                outcome = page.evaluate("outcome")
                found["time"].append(outcome["time"])
                found["stall"].append(outcome["stall"])
                found["round trip"].append(page.evaluate("agentRoundTrip()"))
                if runtime in THREADS:
                    found["memory"].append(page.evaluate("WebMCP.callPython('wasm_memory')"))
                if number == 0:
                    bench.finish_downloads(page)
                if runtime in ("shared", "theirs"):
                    page.goto(f"{url}?second")
                    found["second"].append(page.evaluate("outcome")["time"])

    def rows(label: str, measure: str, unit: str, targets: dict[str, float]) -> list[Row]:
        theirs = samples["theirs"][measure]
        return [
            Row(f"{label}, `{thread}`", unit, samples[thread][measure], theirs, max_ratio=targets.get(thread))
            for thread in THREADS
        ]

    second_page = samples["shared"]["second"], samples["theirs"]["second"]
    return [
        *rows("Navigation to first result", "time", "ms", {}),
        Row("The same on the second page, `shared`", "ms", *second_page, max_ratio=1),
        *rows("Longest stall until then", "stall", "ms", {"page": 2, "worker": 1, "shared": 1}),
        *rows("Round trip", "round trip", "ms", {}),
        *rows("Wasm memory", "memory", "MB", {}),
    ]
