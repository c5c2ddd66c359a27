"""Measures pywebmcp and @mcp-b/global in turn in one Chromium. docs/performance.md has the method."""

import argparse
import gzip
import runpy
import statistics
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import BrowserContext, Page, sync_playwright

from pywebmcp.host.builder.assemble import assemble
from support.site import ROOT, Site, library

TOOLS = '''
from pywebmcp import tool

@tool
def echo(f0: str) -> str:
    """Give the first field back."""
    return f0
'''
TAGS = {
    "ours": '<script src="/webmcp/webmcp.js"></script>',
    "theirs": '<script src="/global.js"></script>',
    "python": '<script src="/webmcp/webmcp.js" data-webmcp-python="tools.py"></script>',
}
SLOW_LINE = {"offline": False, "latency": 40, "downloadThroughput": 20e6 / 8, "uploadThroughput": 20e6 / 8}
FIND_MEMORY = """
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (module, imports) => {
    const made = await instantiate(module, imports);
    window.memory ??= imports?.env?.memory ?? made.exports?.memory;
    return made;
  };
"""
# The key of each row, its label, and its unit.
ROWS = [
    ("quiet bytes", "No agent: download, gzip", "KB"),
    ("load", "No agent: load the script and register 20 tools", "ms"),
    ("first", "Navigation to first result, JavaScript tool", "ms"),
    ("stall", "Longest main-thread stall until then", "ms"),
    ("python first", "Navigation to first result, Python tool", "ms"),
    ("python stall", "Longest main-thread stall until then", "ms"),
    ("bytes", "Download until the first result, JavaScript tool", "MB"),
    ("python bytes", "Download until the first result, Python tool", "MB"),
    ("slow", "First visit at 20 Mbit/s and 40 ms, JavaScript tool", "ms"),
    ("python slow", "First visit at 20 Mbit/s and 40 ms, Python tool", "ms"),
    ("call 1", "Round trip of a validated call, 1 field", "ms"),
    ("call 10", "The same, 10 fields", "ms"),
    ("list 1000", "Register 1,000 tools and list them", "ms"),
    ("list 10000", "The same, 10,000 tools", "ms"),
    ("result 1000000", "A 1 MB result", "ms"),
    ("result 10000000", "A 10 MB result", "ms"),
    ("memory", "Wasm memory when awake, JavaScript tool", "MB"),
    ("python memory", "Wasm memory when awake, Python tool", "MB"),
]
UNITS = {"ms": 1, "KB": 1024, "MB": 1e6}


class Bench:
    def __init__(self, context: BrowserContext, site: Site) -> None:
        self.context, self.site = context, site
        self.samples: dict[tuple[str, str], list[float]] = defaultdict(list)
        self.sizes: dict[str, int] = {}
        files = {f"/webmcp/{p.relative_to(site.bundle)}": p for p in site.bundle.rglob("*") if p.is_file()}
        files["/global.js"] = ROOT / "node_modules/@mcp-b/global/dist/index.iife.js"
        for path, file in files.items():
            self.sizes[path] = self._serve(path, file.read_bytes())
        self._serve("/clients.js", library("clients.js"))
        self._serve("/measures.js", Path(__file__).with_name("measures.js").read_bytes())
        site.add("/tools.py", TOOLS)
        for name, tag in TAGS.items():
            start = '<!doctype html><script src="/measures.js"></script>'
            quiet = "<script>window.outcome = measures.quiet(before)</script>"
            site.add(f"/quiet-{name}.html", f"{start}<script>before = performance.now()</script>{tag}{quiet}")
            first = f"<script>window.outcome = measures.first({int(name == 'python')})</script>"
            site.add(
                f"/first-{name}.html",
                f'<!doctype html><script src="/clients.js"></script>{start}{tag}{first}',
            )

    def _serve(self, path: str, content: bytes) -> int:
        packed = gzip.compress(content, 6)
        self.site.add(path, packed, {"Content-Encoding": "gzip", "Cache-Control": "max-age=31536000"})
        return len(packed)

    @contextmanager
    def visit(self, kind: str, name: str, cold: bool = False) -> Iterator[Page]:
        page = self.context.new_page()
        if cold:
            session = self.context.new_cdp_session(page)
            session.send("Network.enable")
            session.send("Network.clearBrowserCache")
            session.send("Network.emulateNetworkConditions", SLOW_LINE)
        self.site.requests.clear()
        page.goto(f"{self.site.origin}/{kind}-{name}.html")
        yield page
        page.close()

    def note(self, name: str, **values: float) -> None:
        print(name, {key: _number(value) for key, value in values.items()}, file=sys.stderr)
        for key, value in values.items():
            self.samples[("ours", f"python {key}") if name == "python" else (name, key)].append(value)

    def fetched(self) -> int:
        return sum(self.sizes.get(path, 0) for path in self.site.requests)

    def first_visits(self) -> None:
        for name in TAGS:
            with self.visit("quiet", name, cold=True):
                self.note(name, **{"quiet bytes": self.fetched()})
            with self.visit("first", name, cold=True) as page:
                self.note(name, slow=page.evaluate("outcome")["first"], bytes=self.fetched())

    def cached_visits(self, keep: bool = True) -> None:
        for name in TAGS:
            for kind in ("quiet", "first"):
                with self.visit(kind, name) as page:
                    outcome = page.evaluate("outcome")
                    if memory := page.evaluate("window.memory?.buffer.byteLength"):
                        outcome["memory"] = memory
                    if keep:
                        self.note(name, **outcome)

    def awake(self, *steps: tuple[str, int], names: tuple[str, ...] = ("ours", "theirs")) -> None:
        for name in names:
            with self.visit("first", name) as page:
                page.evaluate("outcome")
                for measure, size in steps:
                    self.note(name, **{f"{measure} {size}": page.evaluate(f"measures.{measure}({size})")})

    def table(self) -> str:
        lines = ["| Measure | pywebmcp | @mcp-b/global | Ratio |", "|---|---|---|---|"]
        for key, label, unit in ROWS:
            ours, theirs = self.samples["ours", key], self.samples["theirs", key.removeprefix("python ")]
            if ours:
                ratio = _number(statistics.median(ours) / statistics.median(theirs)) if theirs else ""
                lines.append(f"| {label} | {_cell(ours, unit)} | {_cell(theirs, unit)} | {ratio} |")
        return "\n".join(lines)


def _number(value: float) -> str:
    return f"{float(f'{value:.3g}'):,g}"


def _cell(samples: list[float], unit: str) -> str:
    """Give the median, and the range if there is one."""
    if not samples:
        return ""
    low, middle, high = (_number(pick(samples) / UNITS[unit]) for pick in (min, statistics.median, max))
    return f"{middle} {unit}" if low == high else f"{middle} {unit} ({low} to {high})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--quick", action="store_true", help="leave out the slow line and 10,000 tools")
    options = parser.parse_args()
    setup = runpy.run_path(str(ROOT / "playwright.config.py"))["SETUPS"]["plain"]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        assemble().write(Path(folder, "bundle"))
        # Only a profile on disk keeps large files and compiled code, as a visitor's does.
        context = playwright.chromium.launch_persistent_context(Path(folder, "profile"), **setup)
        context.add_init_script(FIND_MEMORY)
        bench = Bench(context, Site(Path(folder, "bundle")))
        for _ in range(2):
            bench.cached_visits(keep=False)
        for _ in range(options.rounds):
            bench.cached_visits()
            bench.awake(("call", 1), ("call", 10), ("result", 10**6), ("result", 10**7))
            bench.awake(("list", 1000))
        for _ in range(0 if options.quick else 3):
            # Theirs lists every tool again after each registration, and takes a minute for 2,000.
            bench.awake(("list", 10_000), names=("ours",))
        for _ in range(0 if options.quick else 3):
            bench.first_visits()
        print(bench.table())
        context.close()


if __name__ == "__main__":
    main()
