"""A blocking MCP client for a Playwright page, for tests."""

import asyncio
import secrets
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from playwright.sync_api import Error as PlaywrightError
from playwright.sync_api import Page

from pywebmcp.devtools.client import messages as client
from pywebmcp.devtools.client.document import Agent, Document
from pywebmcp.devtools.client.messages import Json, PageError, RequestInterrupted
from pywebmcp.devtools.client.navigation import Navigation
from pywebmcp.devtools.client.page_client import PageClient
from pywebmcp.devtools.testing import playwright_internals
from pywebmcp.mcp.request_context import TRACE_ID_KEY

T = TypeVar("T")

# How long after `timeout` a page that runs no script counts as frozen.
FROZEN_SECONDS = 10


@dataclass(frozen=True)
class ToolResult:
    """The result of a tool call."""

    text: str
    """The text blocks, joined by newlines."""
    data: Any
    """The structured content, or None if there is none."""
    content: list[Json]
    """Every block, as MCP sends it."""
    navigation: Navigation | None = None
    """The page that the call led to, or None if the page stayed."""


class ToolTraceback(Exception):
    """Shows the page's traceback as a cause. `pytest.raises(match=)` would search a note too."""


class ToolFailed(Exception):
    """The tool's result has `isError`, or it led to an error page. The message is the result's text."""

    def __init__(self, result: ToolResult, traceback: str | None = None) -> None:
        super().__init__(result.text)
        self.result = result
        self.traceback = traceback
        """The traceback of a Python tool's unexpected exception, or the stack of a JavaScript tool's."""
        if traceback:
            self.__cause__ = ToolTraceback(traceback)
        if result.navigation:
            self.add_note(result.navigation.describe())


class WebMCP:
    """Calls the tools of whatever document `page` shows, as an agent would.

    `timeout` is how many seconds the page may send nothing, not counting Python's start, which may take a
    minute more.
    """

    def __init__(self, page: Page, *, channel: str | None = None, timeout: float = 30) -> None:
        self.page = page
        self.timeout = timeout
        self.on_elicit: Callable[[Json], Json] | None = None
        """Answers `elicitation/create`: takes its params and returns its result."""
        self.on_sample: Callable[[Json], Json] | None = None
        """Answers `sampling/createMessage`: takes its params and returns its result."""
        self.notifications: list[Json] = []
        """The notifications that the page sent, up to its latest answer."""
        self._client = _Client(page, channel, lambda message: self.notifications.append(message))

    def tools(self) -> dict[str, Json]:
        """The tools as `tools/list` returns them, by name."""
        _, tools = self._run(self._client.list_entries("tools/list", "tools"))
        return {tool["name"]: tool for tool in tools}

    def wait_for_tool(self, name: str) -> Json:
        """Waits until the page offers the tool, and returns its entry in the list."""
        tools = self.tools()
        end = time.monotonic() + self.timeout
        while name not in tools:
            if time.monotonic() > end:
                offered = ", ".join(tools) or "none"
                raise PageError(f"No tool {name!r} appeared in {self.timeout:g} s. The page has: {offered}.")
            # This polls, since a server need not announce changes to a client that sent no `initialize`.
            self._run(asyncio.sleep(0.05))
            tools = self.tools()
        return tools[name]

    def call(self, name: str, /, **arguments: Any) -> ToolResult:
        """Calls a tool. Raises `ToolFailed` if it fails, and `RequestFailed` if there is no such tool."""
        document = self._run(self._client.document())
        before = self._client.tracker.position()
        trace_id = secrets.token_hex(8)
        params = {"name": name, "arguments": arguments, "_meta": {TRACE_ID_KEY: trace_id}}
        try:
            raw = self._request(document, "tools/call", params)
        except RequestInterrupted as error:
            raw = client.error_result(str(error))
        errors = self._run(document.logged_errors(trace_id)) if raw.get("isError") else []
        navigation = self._run(self._client.destination(document, before))
        result = ToolResult(
            client.text_of(raw), raw.get("structuredContent"), raw.get("content", []), navigation
        )
        if raw.get("isError") or (navigation and navigation.is_error):
            raise ToolFailed(result, "\n".join(errors) or None)
        return result

    def request(self, method: str, params: Json | None = None) -> Json:
        """Sends any MCP request and returns its result. Raises `RequestFailed` for a JSON-RPC error."""
        return self._request(self._run(self._client.document()), method, params)

    def _request(self, document: Document, method: str, params: Json | None) -> Json:
        client.encode(params or {})  # A number that the page cannot take is the test's mistake, so it raises.
        return self._run(document.request(method, params))

    def _run(self, work: Coroutine[Any, Any, T]) -> T:
        """Blocks until `work` ends. The handlers run here, so they can use Playwright and fail the test."""
        __tracebackhide__ = True
        agent, changes = self._client.test_agent, self._client.changes
        handlers = {"elicitation": self.on_elicit, "sampling": self.on_sample}
        agent.capabilities = {name: {} for name, handler in handlers.items() if handler}
        self._client.timeout.seconds = self.timeout
        task = asyncio.get_running_loop().create_task(work)
        task.add_done_callback(lambda _: changes.notify())
        try:
            while not task.done():
                playwright_internals.run(self.page, changes.wait_until(lambda: task.done() or agent.requests))
                while agent.requests:
                    method, params, response = agent.requests.pop(0)
                    _answer(handlers[method.partition("/")[0]], params, response)
            return task.result()
        finally:
            task.cancel()


def _answer(handler: Callable[[Json], Json] | None, params: Json, response: asyncio.Future[Json]) -> None:
    try:
        if handler and not response.done():
            result = handler(params)
            if not response.done():  # The page may have withdrawn its request meanwhile.
                response.set_result(result)
    finally:
        response.cancel()


class _TestAgent(Agent):
    """Collects the page's notifications, and queues its requests for `WebMCP._run`."""

    def __init__(self, on_notification: Callable[[Json], None], on_request: Callable[[], None]) -> None:
        super().__init__(defers_to_other_clients=True)
        self.requests: list[tuple[str, Json, asyncio.Future[Json]]] = []
        self._on_notification = on_notification
        self._on_request = on_request

    async def handle_notification(self, method: str, params: Json) -> None:
        self._on_notification(client.notification(method, params or None))

    async def handle_request(self, method: str, params: Json) -> Json:
        response: asyncio.Future[Json] = asyncio.get_running_loop().create_future()
        self.requests.append((method, params, response))
        self._on_request()
        return await response

    async def notify_all_lists_changed(self) -> None:
        """Only what the page itself sends is collected."""


class _Client(PageClient):
    """Connects only when asked, so that it starts no Python in the pages that a test passes through."""

    def __init__(self, page: Page, channel: str | None, on_notification: Callable[[Json], None]) -> None:
        self.test_agent = _TestAgent(on_notification, lambda: self.changes.notify())
        timeout = client.Timeout(0, "`timeout`", FROZEN_SECONDS, restarts_at_message=True)
        super().__init__(self.test_agent, timeout, channel)
        self._document: Document | None = None
        self._follow(playwright_internals.async_page(page))

    async def _connect(self, *, waits_for_api: bool = True) -> Document:
        await self._wait_for_navigation()
        before = self.tracker.position()
        for _ in range(client.MAX_REDIRECTS):
            if self.tracker.gone_cause:
                raise self._tab_gone_error(self.tracker.gone_cause)
            try:
                if self._document is None or self._document.is_gone:
                    self._document = await self._new_document()
                await self._document.connect(self.timeout.seconds if waits_for_api else 0)
            except (PlaywrightError, RequestInterrupted) as error:
                last_error = error
            else:
                self._document.forwards_notifications = True
                return self._document
        raise self._connection_error(last_error, since=before)

    async def _tool_names(self) -> list[str]:
        if self.tracker.network_error:
            return []
        with suppress(PlaywrightError):
            await self.page.wait_for_load_state("load", timeout=self.timeout.seconds * 1000)
        (await self._connect(waits_for_api=False)).check_connection(self.tracker.url)
        return [tool["name"] for tool in (await self.list_entries("tools/list", "tools"))[1]]

    def _tab_gone_error(self, cause: str) -> PageError:
        return PageError("The tab closed or crashed. Use a new page, with a new WebMCP(page).")
