"""A blocking MCP client for a Playwright page, for tests."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from playwright.sync_api import Error as PlaywrightError
from playwright.sync_api import Frame, JSHandle, Page

from pywebmcp.devtools.client import messages as client
from pywebmcp.devtools.client.messages import Json, PageError, RequestFailed, RequestInterrupted
from pywebmcp.devtools.client.navigation import READ_SCRIPT, Navigation, PageText, read_options
from pywebmcp.devtools.client.navigation_tracker import REQUEST_SECONDS, NavigationTracker, Position
from pywebmcp.devtools.testing.sync_deadline import deadline

# How long after `timeout` a page counts as frozen. Until then, it can still report the timeout itself.
FROZEN_SECONDS = 10
_SETTING = "`timeout`"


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


class ToolFailed(Exception):
    """The tool's result has `isError`, or it led to an error page. The message is the result's text."""

    def __init__(self, result: ToolResult) -> None:
        super().__init__(result.text)
        self.result = result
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
        self._channel = channel
        self._requests = client.RequestFactory()
        self._handle: JSHandle | None = None
        self._declared_capabilities: Json = {}
        # Playwright raises the same class of error for a crash and a navigation. Only its events differ.
        self._has_crashed = False
        self._navigations = 0
        self._tracker = NavigationTracker(page)
        self._start_deadline: float | None = None
        """Set once the page is known to be starting Python for the current request."""
        page.on("crash", self._on_crash)
        page.on("framenavigated", self._on_navigation)

    def tools(self) -> dict[str, Json]:
        """The tools as `tools/list` returns them, by name."""
        return {tool["name"]: tool for tool in self.request("tools/list")["tools"]}

    def wait_for_tool(self, name: str) -> Json:
        """Waits until the page offers the tool, and returns its entry in the list."""
        tools = self.tools()
        end = time.monotonic() + self.timeout
        while name not in tools:
            if time.monotonic() > end:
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
        handle = self._prepare()
        before = self._tracker.position()
        try:
            raw = self._round_trip(handle, "tools/call", {"name": name, "arguments": arguments})
        except RequestInterrupted as error:
            raw = client.error_result(str(error))
        navigation = self._destination(handle, before)
        content = raw.get("content", [])
        result = ToolResult(client.text_of(raw), raw.get("structuredContent"), content, navigation)
        if raw.get("isError") or (navigation and navigation.is_error):
            raise ToolFailed(result)
        return result

    def request(self, method: str, params: Json | None = None) -> Json:
        """Sends any MCP request and returns its result. Raises `RequestFailed` for a JSON-RPC error."""
        return self._round_trip(self._prepare(), method, params)

    def _prepare(self, seconds_if_absent: float | None = None) -> JSHandle:
        """Connects to the current document, and declares the capabilities."""
        self._start_deadline = None
        if not self._wait_until(lambda: not self._tracker.pending_url, self.timeout):
            raise client.still_loading(self.timeout, _SETTING)
        handle = self._connect(self.timeout if seconds_if_absent is None else seconds_if_absent)
        handlers = {"elicitation": self.on_elicit, "sampling": self.on_sample}
        capabilities: Json = {name: {} for name, handler in handlers.items() if handler}
        # `initialize` replaces what other clients on the channel declared, so it is sent only if needed.
        if capabilities != self._declared_capabilities:
            self._round_trip(handle, "initialize", client.initialize_params(capabilities))
            self._evaluate(
                handle, client.SEND, client.encode(client.notification("notifications/initialized"))
            )
            self._declared_capabilities = capabilities
        return handle

    def _destination(self, handle: JSHandle, before: Position) -> Navigation | None:
        tracker = self._tracker
        try:
            with deadline(REQUEST_SECONDS):
                is_leaving = handle.evaluate(client.IS_LEAVING)
        except TimeoutError:
            is_leaving = False
        except PlaywrightError:
            is_leaving = True
        if is_leaving:
            self._wait_until(lambda: tracker.position() != before, REQUEST_SECONDS)
        if not self._wait_until(lambda: not tracker.pending_url, self.timeout):
            problem = str(client.still_loading(self.timeout, _SETTING))
            return Navigation(tracker.pending_url or tracker.url, problem=problem)
        if self._is_tab_gone() or (tracker.commits == before.commits and tracker.url == before.url):
            return None
        return self._read_page(before)

    def _read_page(self, before: Position) -> Navigation:
        tracker, text, problem = self._tracker, PageText(), None
        names: list[str] = []
        if not tracker.network_error:
            with suppress(PlaywrightError):
                self.page.wait_for_load_state("load", timeout=self.timeout * 1000)
            try:
                listing = self._round_trip(self._prepare(seconds_if_absent=0), "tools/list", None)
                names = [tool["name"] for tool in listing["tools"]]
            except (PageError, RequestFailed) as error:
                problem = None if isinstance(error, client.NoApi) else str(error)
            with suppress(PlaywrightError, TimeoutError), deadline(self.timeout):
                text = PageText.parse(self.page.evaluate(READ_SCRIPT, read_options()))
        navigation = text.navigation(tracker.url, tracker, names, problem)
        return (
            navigation
            if tracker.commits > before.commits
            else replace(navigation, status=None, redirected_from=None)
        )

    def _wait_until(self, condition: Callable[[], bool], seconds: float) -> bool:
        """Lets Playwright deliver events until the condition holds or the tab is gone. False on timeout."""
        end = time.monotonic() + seconds
        while not condition() and not self._is_tab_gone():
            if time.monotonic() > end:
                return False
            with suppress(PlaywrightError):
                self.page.wait_for_timeout(10)
        return True

    def _is_tab_gone(self) -> bool:
        return self.page.is_closed() or self._has_crashed

    def _run(self, evaluate: Callable[..., Any], expression: str, argument: Any = None) -> Any:
        """Evaluates with a deadline, since a frozen page cannot run its own timers."""
        seconds = self.timeout + FROZEN_SECONDS
        start_seconds = (self._start_deadline or 0) - time.monotonic()
        try:
            with deadline(max(seconds, start_seconds)):
                return evaluate(expression, argument)
        except TimeoutError:
            if self._tracker.pending_url:
                raise client.still_loading(self.timeout, _SETTING) from None
            raise client.frozen(round(max(seconds, start_seconds), 1), _SETTING) from None

    def _allow_for_start(self) -> None:
        """Called each time that `timeout` has passed while Python was starting."""
        now = time.monotonic()
        self._start_deadline = self._start_deadline or now - self.timeout + client.start_limit(self.timeout)
        if now > self._start_deadline:
            raise client.start_timed_out(self.timeout, _SETTING)

    def _on_crash(self, page: Page) -> None:
        self._has_crashed = True

    def _on_navigation(self, frame: Frame) -> None:
        self._navigations += 1

    def _connect(self, seconds_if_absent: float) -> JSHandle:
        navigations_before, cause = self._navigations, ""
        for _ in range(client.MAX_REDIRECTS):
            try:
                if self._handle is None:
                    self.page.wait_for_load_state("domcontentloaded")
                    options = client.script_options(self._requests, self._channel)
                    self._handle, self._declared_capabilities = (
                        self._run(self.page.evaluate_handle, client.SCRIPT, options),
                        {},
                    )
                self._find_server(self._handle, seconds_if_absent)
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
        if self._is_tab_gone():
            raise PageError("The tab closed or crashed. Use a new page, with a new WebMCP(page).") from error

    def _evaluate(self, handle: JSHandle, expression: str, argument: Any) -> Any:
        try:
            return self._run(handle.evaluate, expression, argument)
        except PlaywrightError as error:
            self._raise_if_tab_is_gone(error)
            raise client.interrupted(client.NAVIGATED) from None

    def _find_server(self, handle: JSHandle, seconds_if_absent: float) -> None:
        waits = [self.timeout * 1000, seconds_if_absent * 1000]
        while (state := self._run(handle.evaluate, client.CONNECT, waits)) == "starting":
            self._allow_for_start()
        client.check_connection(state, self.page.url)
        # A server that stopped since the last request interrupts nothing, but needs a new `initialize`.
        for message in client.decode_messages(self._run(handle.evaluate, client.DRAIN)):
            if message.get("method") == client.STOPPED:
                self._declared_capabilities = {}
            else:
                self._handle_message(handle, message)

    def _round_trip(self, handle: JSHandle, method: str, params: Json | None) -> Json:
        request = self._requests.create(method, params)
        reply = None
        texts = self._evaluate(handle, client.SEND_AND_RECEIVE, [client.encode(request), self.timeout * 1000])
        while texts:
            for message in client.decode_messages(texts):
                if "method" not in message and message.get("id") == request["id"]:
                    reply = reply or message
                elif message.get("method") == client.STARTING:
                    self._allow_for_start()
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
        raise client.timed_out(method, self.timeout, _SETTING)

    def _handle_message(self, handle: JSHandle, message: Json) -> None:
        method = message.get("method", "")
        handler = {"elicitation/create": self.on_elicit, "sampling/createMessage": self.on_sample}.get(method)
        if method.startswith("notifications/"):
            self.notifications.append(message)
        elif handler is not None:
            answer = {"jsonrpc": "2.0", "id": message["id"], "result": handler(message.get("params", {}))}
            self._evaluate(handle, client.SEND, client.encode(answer))
