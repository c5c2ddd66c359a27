"""What the loader calls to start the server and the tool host. `Interpreter` in loader/types.d.ts."""

from collections.abc import Callable
from importlib import import_module
from typing import Literal

from ..core import advice, stack_limit
from ..protocol.provider import Provider
from ..tool_host import lost_writes
from ..tool_host.host import ToolHost
from . import blocking, channel, console, deferred_modules, rpds_standin, worker_globals, worker_output
from .downloads import BundleDownloads
from .live_objects import Bundle, PageObjects, Port

# The loader imports jsonschema before it starts the server, and a tools file may import it without one.
rpds_standin.install()

_tool_host: ToolHost | None = None

defer_modules = deferred_modules.install


def start_server(port: Port, forms_port: Port, page: PageObjects) -> None:
    # A page that runs only the tool host does not download these.
    from ..server.page_server import PageServer
    from .environment import BrowserEnvironment

    console.install()
    forms_provider = Provider(channel.sender(forms_port))
    channel.listen(forms_port, forms_provider.receive)
    server = PageServer(channel.sender(port), BrowserEnvironment(page, forms_provider))
    channel.listen(port, server.receive)


def pyodide_api() -> object:
    """Return the page's own Pyodide, which the loader watches for a fatal error."""
    return import_module("pyodide_js")


def use_stack_limit(swap: Callable[..., int]) -> None:
    """Take the function that loader/boot/stack-limit.js makes."""
    stack_limit.swap = swap


def start_tool_host(
    port: Port,
    bundle: Bundle | None,
    thread: Literal["page", "worker", "shared"],
    index_url: str | None = None,
) -> None:
    """Connect a page to the tool host. A shared worker calls this for each of its pages."""
    global _tool_host
    if _tool_host is None:
        console.install()
        blocking.install()
        lost_writes.install()
        if thread != "page":
            worker_output.install()
            advice.finders.append(worker_globals.find_advice)
        _tool_host = ToolHost(BundleDownloads(bundle, index_url), is_shared=thread == "shared")
    page = _tool_host.connect(channel.sender(port))
    # Only a worker needs to know which call holds its thread.
    on_running = getattr(port, "onRunning", lambda request_id: None)
    channel.listen(port, blocking.start_calls_on_loop(page.receive, on_running))
    page.start()
