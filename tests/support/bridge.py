"""The real `pywebmcp` command behind the official Python client, and small pages for it to open."""

import queue
import runpy
import tempfile
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import mcp_types as types
import psutil
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters, stdio_client
from mcp.shared.subscriptions import event_to_notification

from .chromium import low_cpu_program
from .commands import PYWEBMCP
from .site import ROOT

COMMAND = str(PYWEBMCP)
_CHROMIUM = runpy.run_path(str(ROOT / "playwright.config.py"))["CHROMIUM"]
BROWSER = ["--browser", low_cpu_program(_CHROMIUM)] if _CHROMIUM else []
TOOLS_CHANGED = "notifications/tools/list_changed"

HELPERS = """
const context = navigator.modelContext ?? document.modelContext;
const say = (text) => ({ content: [{ type: "text", text }] });
const tool = (name, execute, more) => context.registerTool({
  name, description: `The ${name} tool.`, inputSchema: { type: "object", properties: {} }, execute, ...more,
});
const takes = (key) => ({ inputSchema: { type: "object", properties: { [key]: { type: "string" } } } });
"""
# `go` answers and then leaves; `leave` leaves without answering.
NAVIGATION_TOOLS = """
tool("go", ({ url }) => (setTimeout(() => location.assign(url), 50), say("going")), {
  ...takes("url"), description: location.href,
});
tool("leave", () => fetch("/left").then(() => new Promise(() => location.reload())));
"""


def html(script, head=""):
    """A page that runs `script` with `context`, `tool`, `say` and `takes`. With no `head` it is native."""
    return f"<!doctype html><meta charset=utf-8>{head}<script>{HELPERS}{script}</script>"


def page_script(name):
    return (ROOT / "tests/bridge/pages" / name).read_text()


def mcp_b(site, package):
    """The tag that loads a real release of @mcp-b/global."""
    script = (ROOT / "node_modules" / package / "dist/index.iife.js").read_text()
    return f'<script src="{site.add(f"/{package}.js", script)}"></script>'


def add_example(site, name):
    """Serve examples/NAME and return its URL."""
    for file in (ROOT / "examples" / name).iterdir():
        if file.is_file():
            site.add(f"/{name}/{file.name}", file.read_bytes())
    return f"{site.origin}/{name}/index.html"


def command_line(process):
    """Empty for a process that has ended, which an earlier page's renderer can do at any moment."""
    try:
        return " ".join(process.cmdline())
    except psutil.NoSuchProcess:
        return ""


class Bridge:
    """Blocks on the official client, which runs in a thread because Playwright owns this one's event loop."""

    def __init__(self, portal, url, errors):
        self.portal = portal
        self.url = url
        self.client = None
        self.notifications = queue.Queue()
        self._errors = errors

    def __getattr__(self, method):
        return lambda *args, **kwargs: self.portal.call(
            partial(getattr(self.client, method), *args, **kwargs)
        )

    @property
    def stderr(self):
        return Path(self._errors.name).read_text()

    def signal(self, flag, number):
        """Signal the processes of this bridge's browser that were started with a flag, and return them."""
        (bridge,) = (child for child in psutil.Process().children() if self.url in command_line(child))
        processes = [child for child in bridge.children(recursive=True) if flag in command_line(child)]
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)
        return processes

    def tools(self):
        return {tool.name: tool for tool in self.list_tools(cache_mode="refresh").tools}

    def call(self, name, /, **arguments):
        """The text of a call that succeeds."""
        result = self.call_tool(name, arguments)
        assert not result.is_error, result.content
        return result.content[0].text

    def texts(self, name, /, **arguments):
        """The text of each block of a call's result."""
        return [block.text for block in self.call_tool(name, arguments).content]

    def failure(self, name, /, **arguments):
        """The text of a call that fails."""
        result = self.call_tool(name, arguments)
        assert result.is_error, result.content
        return result.content[0].text

    def clear_notifications(self):
        self.notifications.queue.clear()

    def wait_for(self, method):
        while (notification := self.notifications.get(timeout=60)).method != method:
            pass
        return notification

    def go(self, url):
        self.clear_notifications()
        self.call("go", url=url)
        self.wait_for(TOOLS_CHANGED)
        while (go := self.tools().get("go")) and go.description != url:
            self.wait_for(TOOLS_CHANGED)

    @contextmanager
    def listening(self, **wanted):
        """Subscribes as a modern client must. Events arrive in `notifications`, as a legacy client's do."""

        async def listen(task_status):
            async with self.client.listen(**wanted) as events:
                task_status.started()
                async for event in events:
                    self.notifications.put(event_to_notification(event, {}))

        task, _ = self.portal.start_task(listen)
        try:
            yield
        finally:
            task.cancel()


@contextmanager
def bridge_to(url, *options, mode="legacy", **client_options):
    with tempfile.NamedTemporaryFile("a") as errors, start_blocking_portal() as portal:
        bridge = Bridge(portal, url, errors)

        async def on_message(message):
            if isinstance(message, types.Notification):
                bridge.notifications.put(message)

        browser = [] if "--attach" in options else BROWSER
        server = StdioServerParameters(command=COMMAND, args=["bridge", url, *browser, *options])
        bridge.client = Client(
            stdio_client(server, errors), mode=mode, message_handler=on_message, **client_options
        )
        with portal.wrap_async_context_manager(bridge.client):
            yield bridge
        assert "Traceback" not in bridge.stderr
