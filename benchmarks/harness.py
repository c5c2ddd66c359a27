"""Serves both runtimes, and opens the pages that the groups measure."""

import gzip
import runpy
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from playwright.sync_api import BrowserContext, BrowserType, Page, sync_playwright

from pywebmcp.devtools.builder.assemble import assemble
from support.site import ROOT, Site, library

PAGES = Path(__file__).with_name("pages")
SETUPS = runpy.run_path(str(ROOT / "playwright.config.py"))["SETUPS"]
TAGS = {
    "ours": '<script src="/webmcp/webmcp.js"></script>',
    "python": '<script src="/webmcp/webmcp.js" data-webmcp-python="/tools.py"></script>',
    "theirs": '<script src="/global.js"></script>',
}
WARM_UP_VISITS = 2
"""Chromium needs these to cache the files, and then their compiled code."""

Samples = dict[str, dict[str, list[float]]]
"""By runtime, and then by measure."""


def new_samples() -> Samples:
    return defaultdict(lambda: defaultdict(list))


class Bench:
    def __init__(self, chromium: BrowserType, folder: Path, site: Site, rounds: int) -> None:
        self.rounds = rounds
        self.site = site
        self._chromium = chromium
        self._folder = folder
        self._browsers: dict[str, BrowserContext] = {}
        self._page_urls: dict[str, str] = {}
        files = {f"/webmcp/{p.relative_to(site.bundle)}": p for p in site.bundle.rglob("*") if p.is_file()}
        files["/global.js"] = ROOT / "node_modules/@mcp-b/global/dist/index.iife.js"
        self._sizes = {path: self.serve(path, file.read_bytes()) for path, file in files.items()}
        self.serve("/clients.js", library("clients.js"))
        for file in PAGES.glob("*.*"):
            self.serve(f"/{file.name}", file.read_bytes())

    def serve(self, path: str, content: bytes) -> int:
        """Serve a file compressed and cacheable, and return its compressed size."""
        packed = gzip.compress(content, 6)
        self.site.add(path, packed, {"Content-Encoding": "gzip", "Cache-Control": "max-age=31536000"})
        return len(packed)

    def add_page(self, tag: str, scripts: list[str], expression: str = "undefined") -> str:
        """Return the URL of a page that loads the scripts and the tag, and then sets `outcome`."""
        html = "<!doctype html>" + "".join(
            f'<script src="/{name}"></script>' for name in ["common.js", *scripts]
        )
        html += f"<script>beforeTag = performance.now()</script>{tag}<script>outcome = {expression}</script>"
        if html not in self._page_urls:
            self._page_urls[html] = self.site.add(f"/page{len(self._page_urls)}.html", html)
        return self._page_urls[html]

    @contextmanager
    def visit(
        self, url: str, setup: str = "plain", *, empty_cache: bool = False, network: object = None
    ) -> Iterator[Page]:
        """`setup` is one of playwright.config.py's. `network` has the DevTools protocol's throttling."""
        with closing(self._browser(setup).new_page()) as page:
            if empty_cache or network:
                session = page.context.new_cdp_session(page)
                session.send("Network.enable")
                if empty_cache:
                    session.send("Network.clearBrowserCache")
                if network:
                    session.send("Network.emulateNetworkConditions", network)
            self.site.requests.clear()
            page.goto(url)
            yield page

    def downloaded_bytes(self) -> int:
        """Return what the current visit has fetched of either runtime."""
        return sum(self._sizes.get(path, 0) for path in self.site.requests)

    def cached_visits(self, urls: dict[str, str], setup: str = "plain", rounds: int | None = None) -> Samples:
        """Visit each runtime's page in turn, and collect the members of its `outcome`."""
        samples = new_samples()
        for number in range(WARM_UP_VISITS + (rounds or self.rounds)):
            for runtime, url in urls.items():
                with self.visit(url, setup) as page:
                    outcome = page.evaluate("outcome")
                if number >= WARM_UP_VISITS:
                    for measure, value in outcome.items():
                        samples[runtime][measure].append(value)
        return samples

    @contextmanager
    def connected(self, runtime: str, script: str) -> Iterator[Page]:
        """Open a page that has the script, and whose `client` has had its first result."""
        with self.visit(self.add_page(TAGS[runtime], ["clients.js", script], "connectAndCall()")) as page:
            page.evaluate("outcome")
            yield page

    def repeat_when_connected(self, script: str, expressions: dict[str, str]) -> Samples:
        """Evaluate each measure's expression once a round, in one page for each runtime."""
        samples = new_samples()
        with ExitStack() as stack:
            pages = {name: stack.enter_context(self.connected(name, script)) for name in ("ours", "theirs")}
            for measure, expression in expressions.items():
                for _ in range(self.rounds):
                    for runtime, page in pages.items():
                        samples[runtime][measure].append(page.evaluate(expression))
        return samples

    def close(self) -> None:
        for browser in self._browsers.values():
            browser.close()

    def _browser(self, setup: str) -> BrowserContext:
        if setup not in self._browsers:
            # Only a profile on disk keeps large files and compiled code, as a visitor's does.
            profile = self._folder / f"profile-{setup}"
            self._browsers[setup] = self._chromium.launch_persistent_context(profile, **SETUPS[setup])
        return self._browsers[setup]


@contextmanager
def open_bench(rounds: int) -> Iterator[Bench]:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        bundle = Path(folder, "bundle")
        assemble([PAGES / "tools.py"]).write(bundle)
        with (
            closing(Site(bundle)) as site,
            closing(Bench(playwright.chromium, Path(folder), site, rounds)) as bench,
        ):
            yield bench
