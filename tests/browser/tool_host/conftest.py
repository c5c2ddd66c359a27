"""One started page for each thread, with the tools files of the tests that share it."""

import functools
from contextlib import ExitStack

import pytest

from support.visit import PAGES, shared_visit

BODY = """<script>
  mc.registerTool(tool("ping", () => "pong"));
  WebMCP.expose("echo", (value) => value);
</script>"""
FILES = "app/shared.py, app/tools.py, page_tools.py, blocking_tools.py"


@pytest.fixture(params=["page", "worker", "shared"])
def thread(request):
    return request.param


@pytest.fixture(scope="session")
def _started_on(browser, bundle):
    """Returns the page whose tools run on a thread, and opens it the first time."""
    with ExitStack() as visits:

        @functools.cache
        def started_on(thread):
            visit = visits.enter_context(shared_visit(browser, bundle))
            visit.site.add("/app/shared.py", "todos = []")
            # As an editor on Windows saves it.
            todo_tools = (PAGES / "todo_tools.py").read_text("utf-8")
            visit.site.add("/app/tools.py", todo_tools.replace("\n", "\r\n").encode("utf-8-sig"))
            for name in ("page_tools.py", "blocking_tools.py"):
                visit.site.add(name, (PAGES / name).read_text("utf-8"))
            attributes = f'data-webmcp-python="{FILES}" data-webmcp-thread="{thread}" data-webmcp-user=ada'
            return visit.open(BODY, attributes=attributes, libs=["clients"], state="awake")

        yield started_on


@pytest.fixture
def started(_started_on, thread):
    visit = _started_on(thread)
    visit.console.clear()
    return visit
