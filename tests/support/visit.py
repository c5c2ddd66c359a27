"""Opens a page that has our script tag, and runs JavaScript in it."""

from itertools import count

TAG = '<script src="/webmcp/webmcp.js"></script>'
HELPERS = '<script src="/lib/helpers.js"></script>'


def html(body="", *, attributes="", before="", libs=(), tag=None):
    """`before` comes ahead of our tag, and `body` after it."""
    scripts = "".join(f'<script src="/lib/{name}.js"></script>' for name in libs)
    if tag is None:
        tag = f'<script src="/webmcp/webmcp.js" {attributes}></script>'
    return f"<!doctype html><meta charset=utf-8>{HELPERS}{scripts}{before}{tag}<body>{body}"


class Visit:
    def __init__(self, page, site):
        self.page, self.site = page, site
        self.console = []
        """What was logged, as "level: text", and uncaught errors."""
        self._numbers = count()
        page.on("console", lambda message: self.console.append(f"{message.type}: {message.text}"))
        page.on("pageerror", lambda error: self.console.append(f"uncaught: {error}"))

    def add(self, *body, **parts):
        """Serve a page, and give its path."""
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

    def logged(self, text):
        """Wait for a console message that holds the text, and give it."""
        if not any(text in line for line in self.console):
            self.page.wait_for_event("console", lambda message: text in message.text)
        return next(line for line in self.console if text in line)

    @property
    def downloads(self):
        return [path for path in self.site.requests if path.startswith("/webmcp/")]

    def restart(self, options="undefined"):
        """Put an awake page back to how it began, with the options that this expression gives."""
        self.run(f"""
            WebMCP.cleanupWebModelContext();
            document.body.replaceChildren();
            await drained();
            WebMCP.initializeWebModelContext({options});
            await drained();
        """)
        self.console.clear()
        return self
