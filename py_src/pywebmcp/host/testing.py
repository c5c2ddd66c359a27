"""A blocking MCP client for a Playwright page, for tests."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from playwright.sync_api import Error as PlaywrightError
from playwright.sync_api import Frame, JSHandle, Page

from pywebmcp.host import client
from pywebmcp.host.client import Json, PageError, RequestInterrupted


@dataclass(frozen=True)
class ToolResult:
    """The result of a tool call."""

    text: str
    """The text blocks, joined by newlines."""
    data: Any
    """The structured content, or None if there is none."""
    content: list[Json]
    """Every block, as MCP sends it."""


class ToolFailed(Exception):
    """The tool's result has `isError`. The message is the result's text."""

    def __init__(self, result: ToolResult) -> None:
        super().__init__(result.text)
        self.result = result


class WebMCP:
    """Calls the tools of whatever document `page` shows, as an agent would.

    `timeout` is how many seconds the page may send nothing, not counting Python's start.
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
        self._channel = channel
        self._requests = client.RequestFactory()
        self._handle: JSHandle | None = None
        self._declared_capabilities: Json = {}
        # Playwright raises the same class of error for a crash and a navigation. Only its events differ.
        self._has_crashed = False
        self._navigations = 0
        page.on("crash", self._on_crash)
        page.on("framenavigated", self._on_navigation)

    def tools(self) -> dict[str, Json]:
        """The tools as `tools/list` returns them, by name."""
        return {tool["name"]: tool for tool in self.request("tools/list")["tools"]}

    def wait_for_tool(self, name: str) -> Json:
        """Waits until the page offers the tool, and returns its entry in the list."""
        tools = self.tools()
        deadline = time.monotonic() + self.timeout
        while name not in tools:
            if time.monotonic() > deadline:
                offered = ", ".join(tools) or "none"
                raise PageError(f"No tool {name!r} appeared in {self.timeout:g} s. The page has: {offered}.")
            self.page.wait_for_timeout(50)
            try:
                tools = self.tools()
            except RequestInterrupted:
                continue
        return tools[name]

    def call(self, name: str, /, **arguments: Any) -> ToolResult:
        """Calls a tool. Raises `ToolFailed` if it fails, and `RequestFailed` if there is no such tool."""
        try:
            raw = self.request("tools/call", {"name": name, "arguments": arguments})
        except RequestInterrupted as error:
            raw = client.error_result(str(error))
        result = ToolResult(client.text_of(raw), raw.get("structuredContent"), raw.get("content", []))
        if raw.get("isError"):
            raise ToolFailed(result)
        return result

    def request(self, method: str, params: Json | None = None) -> Json:
        """Sends any MCP request and returns its result. Raises `RequestFailed` for a JSON-RPC error."""
        handle = self._connect()
        handlers = {"elicitation": self.on_elicit, "sampling": self.on_sample}
        capabilities: Json = {name: {} for name, handler in handlers.items() if handler}
        # `initialize` replaces what other clients on the channel declared, so it is sent only if needed.
        if capabilities != self._declared_capabilities:
            self._round_trip(handle, "initialize", client.initialize_params(capabilities))
            self._evaluate(
                handle, client.SEND, client.encode(client.notification("notifications/initialized"))
            )
            self._declared_capabilities = capabilities
        return self._round_trip(handle, method, params)

    def _on_crash(self, page: Page) -> None:
        self._has_crashed = True

    def _on_navigation(self, frame: Frame) -> None:
        self._navigations += 1

    def _connect(self) -> JSHandle:
        navigations_before, cause = self._navigations, ""
        for _ in range(client.MAX_REDIRECTS):
            try:
                if self._handle is None:
                    self.page.wait_for_load_state("domcontentloaded")
                    options = client.script_options(self._requests, self._channel)
                    self._handle, self._declared_capabilities = (
                        self.page.evaluate_handle(client.SCRIPT, options),
                        {},
                    )
                self._find_server(self._handle)
                return self._handle
            except PlaywrightError as error:
                self._raise_if_tab_is_gone(error)
                self._handle = None  # A handle is valid only as long as its document.
                cause = error.message.partition("\n")[0].strip()
        if self._navigations == navigations_before:
            # For example, the tab crashed before this client began to listen for that.
            raise PageError(f"The tab cannot be used ({cause}). Use a new page, with a new WebMCP(page).")
        raise client.too_many_redirects(self.page.url)

    def _raise_if_tab_is_gone(self, error: PlaywrightError) -> None:
        if self.page.is_closed() or self._has_crashed:
            raise PageError("The tab closed or crashed. Use a new page, with a new WebMCP(page).") from error

    def _evaluate(self, handle: JSHandle, expression: str, argument: Any) -> Any:
        try:
            return handle.evaluate(expression, argument)
        except PlaywrightError as error:
            self._raise_if_tab_is_gone(error)
            raise client.interrupted(client.NAVIGATED) from None

    def _find_server(self, handle: JSHandle) -> None:
        client.check_connection(handle.evaluate(client.CONNECT, self.timeout * 1000), self.page.url)
        # A server that stopped since the last request interrupts nothing, but needs a new `initialize`.
        for text in handle.evaluate(client.DRAIN):
            message = json.loads(text)
            if message.get("method") == client.STOPPED:
                self._declared_capabilities = {}
            else:
                self._handle_message(handle, message)

    def _round_trip(self, handle: JSHandle, method: str, params: Json | None) -> Json:
        request = self._requests.create(method, params)
        reply = None
        texts = self._evaluate(handle, client.SEND_AND_RECEIVE, [client.encode(request), self.timeout * 1000])
        while texts:
            for message in map(json.loads, texts):
                if "method" not in message and message.get("id") == request["id"]:
                    reply = reply or message
                elif message.get("method") == client.STOPPED:
                    self._declared_capabilities = {}
                    if reply is None:
                        raise client.interrupted(client.SERVER_STOPPED)
                else:
                    self._handle_message(handle, message)
            if reply is not None:
                return client.result_of(method, reply)
            texts = self._evaluate(handle, client.RECEIVE, self.timeout * 1000)
        self._evaluate(handle, client.SEND, client.encode(client.cancellation(request)))
        raise client.timed_out(method, self.timeout, "`timeout`")

    def _handle_message(self, handle: JSHandle, message: Json) -> None:
        method = message.get("method", "")
        handler = {"elicitation/create": self.on_elicit, "sampling/createMessage": self.on_sample}.get(method)
        if method.startswith("notifications/"):
            self.notifications.append(message)
        elif handler is not None:
            answer = {"jsonrpc": "2.0", "id": message["id"], "result": handler(message.get("params", {}))}
            self._evaluate(handle, client.SEND, client.encode(answer))
