"""Opens a page that has our script tag, and runs JavaScript in it.

A few lines of JavaScript go in a string, for `Visit.run`. Anything longer goes in a file, which is linted:
what a test runs is a function in the module beside it (see `Scenarios`), and the scripts and Python files
that a page loads are in `PAGES`. Expected values stay in the test. Both can use tests/browser/lib/helpers.js.
"""

from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

from support.site import ROOT, TESTS, Site

PAGES = TESTS / "browser/pages"
TAG = '<script src="/webmcp/webmcp.js"></script>'
HELPERS = '<script src="/lib/helpers.js"></script>'


def html(body="", *, attributes="", before="", libs=(), tag=None):
    """`before` comes ahead of our tag, and `body` after it."""
    scripts = "".join(f'<script src="/lib/{name}.js"></script>' for name in libs)
    if tag is None:
        tag = f'<script src="/webmcp/webmcp.js" {attributes}></script>'
    return f"<!doctype html><meta charset=utf-8>{HELPERS}{scripts}{before}{tag}<body>{body}"


def inline_script(path):
    return f"<script>{path.read_text('utf-8')}</script>"


def skip_snapshot(page):
    """Keep the download that follows a first call out of a test that counts the call's own."""
    page.add_init_script("Object.defineProperty(navigator.connection, 'saveData', { value: true })")


class Scenarios:
    """The functions that `name.js` exports for the `test_name.py` beside it.

    Each attribute is JavaScript for `Visit.call`, or for Playwright's `evaluate` with a list of arguments.
    """

    def __init__(self, test_file):
        test = Path(test_file)
        module = test.with_name(test.stem.removeprefix("test_") + ".js")
        self._url = f"/{module.relative_to(ROOT).as_posix()}"

    def __getattr__(self, name):
        # pytest looks for special attributes on everything in a test module.
        if name.startswith("_"):
            raise AttributeError(name)
        return f"async (args) => (await import('{self._url}')).{name}(...args)"


class Visit:
    def __init__(self, page, site):
        self.page, self.site = page, site
        self.console = []
        """What was logged, as "level: text", and uncaught errors."""
        self._numbers = count()
        page.on("console", lambda message: self.console.append(f"{message.type}: {message.text}"))
        page.on("pageerror", lambda error: self.console.append(f"uncaught: {error}"))

    def add(self, *body, **parts):
        """Serve a page, and return its path."""
        path = f"/page{next(self._numbers)}.html"
        self.site.add(path, html(*body, **parts))
        return path

    def open(self, *body, state="asleep", **parts):
        self.page.goto(self.site.origin + self.add(*body, **parts))
        if state == "awake":
            self.run("await WebMCP.start()")
        return self

    def run(self, body, given=None):
        """Run the body of an async function, which can read `given`."""
        return self.page.evaluate(f"async (given) => {{ {body} }}", given)

    def call(self, scenario, *args):
        """Call one of the `Scenarios` in the page, and return its result."""
        return self.page.evaluate(scenario, list(args))

    def logged(self, text):
        """Wait for a console message that contains the text, and return it."""
        if not any(text in line for line in self.console):
            self.page.wait_for_event("console", lambda message: text in message.text)
        return next(line for line in self.console if text in line)

    @property
    def downloads(self):
        return [path for path in self.site.requests if path.startswith("/webmcp/")]

    def restart(self, options="undefined"):
        """Reset a page whose Python has started. `options` is a JavaScript expression."""
        self.run(f"""
            WebMCP.cleanupWebModelContext();
            document.body.replaceChildren();
            await drained();
            WebMCP.initializeWebModelContext({options});
            await drained();
        """)
        self.console.clear()
        return self


@contextmanager
def shared_visit(browser, bundle):
    """A visit with its own site and browser context, for a fixture that outlives one test."""
    with closing(Site(bundle)) as site, browser.new_context() as context:
        yield Visit(context.new_page(), site)
