"""Serves each runtime, and opens the pages that the groups measure."""

import functools
import gzip
import runpy
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from playwright.sync_api import BrowserContext, BrowserType, Page, sync_playwright

from baseline import baseline_bundle
from pywebmcp.backend import static_files
from pywebmcp.devtools.builder.assemble import assemble
from pywebmcp.devtools.builder.files import read_tree
from support.site import ROOT, Site, library

PAGES = Path(__file__).with_name("pages")
SETUPS = runpy.run_path(str(ROOT / "playwright.config.py"))["SETUPS"]
PYTHON = 'data-webmcp-python="/tools.py"'
KEEP = {"Cache-Control": "max-age=31536000"}
WARM_UP_VISITS = 2
"""Chromium needs these to cache the files, and then their compiled code."""
QUIET_MILLISECONDS = 1000

Samples = dict[str, dict[str, list[float]]]
"""By runtime, and then by measure."""

_gzip = functools.cache(functools.partial(gzip.compress, compresslevel=6))


def new_samples() -> Samples:
    return defaultdict(lambda: defaultdict(list))


class Bench:
    """The runtimes are "ours", "theirs" and, if one is given, "baseline". The bundles are on these hosts:

    - "gzip" compresses scripts and `.wasm`.
    - "plain" compresses only scripts.
    - "brotli" answers as the tag helpers do, and so has only our bundle.
    """

    def __init__(
        self, chromium: BrowserType, folder: Path, site: Site, bundles: Mapping[str, Path], rounds: int
    ) -> None:
        self.rounds = rounds
        self.site = site
        self.builds = list(bundles)
        self._chromium = chromium
        self._folder = folder
        self._browsers: dict[str, BrowserContext] = {}
        self._page_urls: dict[str, str] = {}
        for runtime, bundle in bundles.items():
            for name, content in read_tree(bundle).items():
                self.serve(f"/webmcp/{runtime}/gzip/{name}", content, (".js", ".wasm"))
                self.serve(f"/webmcp/{runtime}/plain/{name}", content)
                if runtime == "ours":
                    self.serve(f"/webmcp/ours/brotli/{name}", content)
        # The entry scripts above name the site's records, so they stay.
        for name in static_files.runtime_paths():
            if "/" in name:
                _, headers, body = static_files.serve(name, "gzip, br")
                site.add(f"/webmcp/ours/brotli/{name}", body, headers)
        theirs = ROOT / "node_modules/@mcp-b/global/dist/index.iife.js"
        self.serve("/webmcp/theirs.js", theirs.read_bytes())
        for file in PAGES.glob("*.*"):
            self.serve(f"/{file.name}", library(file) if file.name == "client.js" else file.read_bytes())

    def serve(self, path: str, content: bytes, compressed: tuple[str, ...] = (".js",)) -> None:
        """Serve a cacheable file, in gzip if it has one of the suffixes."""
        if path.endswith(compressed):
            self.site.add(path, _gzip(content), KEEP | {"Content-Encoding": "gzip"})
        else:
            self.site.add(path, content, KEEP)

    def tag(self, runtime: str, attributes: str = "", host: str = "gzip") -> str:
        if runtime == "theirs":
            return '<script src="/webmcp/theirs.js"></script>'
        return f'<script src="/webmcp/{runtime}/{host}/webmcp.js" {attributes}></script>'

    def add_page(self, tag: str, scripts: list[str], expression: str = "undefined") -> str:
        """Return the URL of a page that loads the scripts and the tag, and then sets `outcome`."""
        html = "<!doctype html>" + "".join(
            f'<script src="/{name}"></script>' for name in ["common.js", *scripts]
        )
        html += f"<script>beforeTag = performance.now()</script>{tag}<script>outcome = {expression}</script>"
        if html not in self._page_urls:
            self._page_urls[html] = self.site.add(f"/page{len(self._page_urls)}.html", html)
        return self._page_urls[html]

    def add_pages(
        self, scripts: list[str], expression: str, attributes: str = "", host: str = "gzip"
    ) -> dict[str, str]:
        """Add that page for each runtime."""
        return {
            runtime: self.add_page(self.tag(runtime, attributes, host), scripts, expression)
            for runtime in (*self.builds, "theirs")
        }

    @contextmanager
    def visit(
        self, url: str, setup: str = "plain", *, empty_cache: bool = False, network: object = None
    ) -> Iterator[Page]:
        """Open a fresh tab. `setup` is one of playwright.config.py's. `network` is DevTools' throttling."""
        with closing(self._browser(setup).new_page()) as page:
            if empty_cache or network:
                session = page.context.new_cdp_session(page)
                session.send("Network.enable")
                if empty_cache:
                    session.send("Network.clearBrowserCache")
                    cache_storage = {"origin": self.site.origin, "storageTypes": "cache_storage"}
                    session.send("Storage.clearDataForOrigin", cache_storage)
                if network:
                    session.send("Network.emulateNetworkConditions", network)
            self.site.requests.clear()
            page.goto(url)
            yield page

    def finish_downloads(self, page: Page) -> None:
        """Let the page fetch what it keeps for later visits. No event says that it has no more to fetch."""
        while self.site.requests:
            self.site.requests.clear()
            page.wait_for_timeout(QUIET_MILLISECONDS)

    def warm_up(self, urls: dict[str, str], setup: str = "plain") -> None:
        for runtime, url in [*urls.items()] * WARM_UP_VISITS:
            with self.visit(url, setup) as page:
                page.evaluate("outcome")
                if runtime == "ours":
                    self.finish_downloads(page)

    def cached_visits(
        self, urls: dict[str, str], setup: str = "plain", rounds: int | None = None, *, second: bool = False
    ) -> Samples:
        """Visit each runtime's page in turn, and collect the members of its `outcome`.

        With `second`, the measure of that name is the `time` of the tab's next page, except for the baseline.
        """
        self.warm_up(urls, setup)
        samples = new_samples()
        for _ in range(rounds or self.rounds):
            for runtime, url in urls.items():
                with self.visit(url, setup) as page:
                    outcome = page.evaluate("outcome")
                    if second and runtime != "baseline":
                        page.goto(f"{url}?second")
                        outcome["second"] = page.evaluate("outcome")["time"]
                for measure, value in outcome.items():
                    samples[runtime][measure].append(value)
        return samples

    @contextmanager
    def connected(self, runtime: str, script: str, attributes: str = "") -> Iterator[Page]:
        """Open a page that has the script, and whose `client` has had its first result."""
        url = self.add_page(self.tag(runtime, attributes), ["client.js", script], "connectAndCall()")
        with self.visit(url) as page:
            page.evaluate("outcome")
            yield page

    def repeat_when_connected(self, script: str, expressions: dict[str, str]) -> Samples:
        """Evaluate each measure's expression once a round, in one page for each runtime."""
        samples = new_samples()
        with ExitStack() as stack:
            runtimes = (*self.builds, "theirs")
            pages = {name: stack.enter_context(self.connected(name, script)) for name in runtimes}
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
def open_bench(rounds: int, baseline: str | None) -> Iterator[Bench]:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        bundles = {"ours": Path(folder, "bundle")}
        assemble([PAGES / "tools.py"]).write(bundles["ours"])
        if baseline:
            bundles["baseline"] = baseline_bundle(baseline, PAGES / "tools.py")
        with (
            closing(Site(bundles["ours"])) as site,
            closing(Bench(playwright.chromium, Path(folder), site, bundles, rounds)) as bench,
        ):
            yield bench
