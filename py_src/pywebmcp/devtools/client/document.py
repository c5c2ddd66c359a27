"""An MCP client for one document. It uses a legacy revision, which every runtime supports."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import JSHandle

from pywebmcp.core.integers import InexactNumber
from pywebmcp.devtools.client import messages as client
from pywebmcp.devtools.client.concurrency import BackgroundTasks, Changes
from pywebmcp.devtools.client.messages import Json, PageError, RequestFailed
from pywebmcp.devtools.client.watchdog import Watchdog
from pywebmcp.mcp.jsonrpc import INVALID_PARAMS, METHOD_NOT_FOUND

log = logging.getLogger("pywebmcp")

Progress = Callable[[Json], Awaitable[None]]
_API_POLL_SECONDS = 0.1
_LIST_KINDS = ("tools", "resources", "prompts")


@dataclass
class Agent:
    """The client that the page serves. This base class ignores notifications and rejects requests."""

    revision: str = client.REVISION
    capabilities: Json = field(default_factory=dict)
    subscriptions: list[str] = field(default_factory=list)
    defers_to_other_clients: bool = False
    """Whether to leave alone what other clients on the channel have set up, and the requests meant for them.

    `initialize` replaces their capabilities, so it is then sent only if there are some to declare.
    """

    async def handle_notification(self, method: str, params: Json) -> None:
        """Receives a notification from the page."""

    async def handle_request(self, method: str, params: Json) -> Json:
        """Answers a request from the page for something in `capabilities`, or raises `RequestFailed`."""
        raise RequestFailed(METHOD_NOT_FOUND, f"The client cannot answer {method}.")

    async def notify_all_lists_changed(self) -> None:
        for kind in _LIST_KINDS:
            await self.handle_notification(f"notifications/{kind}/list_changed", {})


class Document:
    """Talks through the in-page client behind `handle`, which is valid as long as its document."""

    def __init__(
        self,
        handle: JSHandle,
        requests: client.RequestFactory,
        agent: Agent,
        timeout: client.Timeout,
        changes: Changes,
        stalled_error: Callable[[], PageError | None],
        gone_error: Callable[[], PageError],
    ) -> None:
        """`stalled_error` is the watchdog's. `gone_error` is for requests that lose the document."""
        self.is_gone = False
        self.failure: PageError | None = None
        """Why the client gave up on the document, if it did."""
        self.are_tools_outdated = False
        """Set when the tools change or the document is gone. Whoever lists them resets it."""
        self.forwards_notifications = False
        """Off at first, since the agent has listed nothing that could have changed."""
        self._handle = handle
        self._requests = requests
        self._agent = agent
        self._timeout = timeout
        self._changes = changes
        self._gone_error = gone_error
        self._watchdog = Watchdog(
            timeout,
            ask_if_starting=lambda: self._evaluate("client => client.isStarting()"),
            stalled_error=stalled_error,
            is_waiting_for_client=lambda: bool(self._response_tasks),
        )
        self._server_state = "absent"
        self._replies: dict[str, asyncio.Future[Json]] = {}
        self._progress: dict[str, Progress] = {}
        self._response_tasks: dict[str, asyncio.Task[None]] = {}
        # `_listen` notices the loss of the document, and requests report the page's failures.
        self._tasks = BackgroundTasks(PageError, RequestFailed)
        self._listener: asyncio.Task[None] | None = None
        self._sent_initialize: Json | None = None
        self._subscribed: set[str] = set()
        self._sync_lock = asyncio.Lock()

    async def connect(self, seconds_if_absent: float) -> None:
        """Finds the server, which starts the page's Python. A page with no API has a while to load one."""
        deadline = time.monotonic() + seconds_if_absent
        while await self._find_server() == "absent" and time.monotonic() < deadline:
            await asyncio.sleep(_API_POLL_SECONDS)
        self._listener = self._listener or self._tasks.start(self._listen())
        if self._server_state == "unresponsive":
            ready = self._tasks.start(
                self._changes.wait_until(lambda: self._server_state == "tab" or self.is_gone)
            )
            try:
                await self._wait(ready)
            finally:
                ready.cancel()
        self._raise_if_gone()

    async def run_tools_files(self) -> None:
        """Runs a pywebmcp page's tools files, even recorded ones, which otherwise wait for a call."""
        await self._handle.evaluate("() => globalThis.WebMCP?.runPython && WebMCP.start()")

    def check_connection(self, url: str) -> None:
        """Raises `NothingAvailable` if the document has no server that answers."""
        client.check_connection(self._server_state, url)

    async def is_leaving(self) -> bool:
        """Whether the page has begun to navigate since the last call was sent, or does so in a moment."""
        return self.is_gone or await self._evaluate("client => client.isLeaving()") is not False

    async def logged_errors(self, trace_id: str) -> list[str]:
        """The tracebacks that a pywebmcp page has kept for a call. They are not for agents."""
        problems: list[Json] = []
        with suppress(TimeoutError):  # A navigation that is pending holds back our scripts.
            async with asyncio.timeout(self._timeout.seconds):
                problems = await self._evaluate("() => globalThis.__pywebmcp?.callProblems") or []
        return [each["text"] for each in problems if (each["traceId"], each["level"]) == (trace_id, "error")]

    async def tools_change(self, seconds: float) -> bool:
        """Whether `are_tools_outdated` is set in that time."""
        return seconds > 0 and await self._changes.wait_until(lambda: self.are_tools_outdated, seconds)

    async def sync_agent(self) -> None:
        """Sends the agent's capabilities and subscriptions to the page, if they have changed."""
        async with self._sync_lock:
            params = client.initialize_params(self._agent.capabilities, self._agent.revision)
            defers = self._agent.defers_to_other_clients
            if params != self._sent_initialize and (
                not defers or self._sent_initialize or params["capabilities"]
            ):
                capabilities = (await self.request("initialize", params)).get("capabilities", {})
                self._send(client.notification("notifications/initialized"))
                self._sent_initialize, self._subscribed = params, set()
                if not defers and isinstance(capabilities, dict) and "logging" in capabilities:
                    # A level can differ from one request to the next, so the agent does the filtering.
                    await self.request("logging/setLevel", {"level": "debug"})
            wanted = set(self._agent.subscriptions)
            for uri in wanted ^ self._subscribed:
                # A page may lack subscriptions, or this resource, and the next page may have both.
                with suppress(RequestFailed):
                    await self.request(f"resources/{'' if uri in wanted else 'un'}subscribe", {"uri": uri})
            self._subscribed = wanted

    def sync_agent_soon(self) -> None:
        """Runs `sync_agent` in the background, so that subscriptions work while the agent is idle."""
        if self._server_state in ("tab", "native"):
            self._tasks.start(self.sync_agent())

    async def list_all(self, method: str, key: str) -> list[Json]:
        """The entries on every page of a list."""
        entries: list[Json] = []
        cursors: list[str] = []
        while True:
            try:
                result = await self.request(method, {"cursor": cursors[-1]} if cursors else None)
            except RequestFailed as error:
                if error.code == METHOD_NOT_FOUND:
                    return entries
                raise
            if isinstance(listed := result.get(key), list):
                entries += [entry for entry in listed if isinstance(entry, dict)]
            cursor = result.get("nextCursor")
            if cursor is None or cursor in cursors:
                return entries
            cursors.append(cursor)

    async def request(
        self, method: str, params: Json | None, progress: Progress | None = None, *, is_limited: bool = True
    ) -> Json:
        """Sends a request once. It is cancelled in the page if it times out, or if this is cancelled."""
        self._raise_if_gone()
        request = self._requests.create(method, params)
        request_id = request["id"]
        if progress:
            meta = {**(params or {}).get("_meta", {}), "progressToken": request_id}
            request["params"] = {**(params or {}), "_meta": meta}
        try:
            self._send(request)
        except InexactNumber as error:
            if method == "tools/call":
                return client.error_result(str(error))
            raise RequestFailed(INVALID_PARAMS, str(error)) from None
        reply = self._replies[request_id] = asyncio.get_running_loop().create_future()
        if progress:
            self._progress[request_id] = progress
        try:
            if not await self._wait(reply, is_limited=is_limited):
                raise self._timeout.request_error(method)
            return client.result_of(method, reply.result())
        except asyncio.CancelledError:
            self._tasks.start(self._give_up_if_frozen())
            raise
        finally:
            del self._replies[request_id]
            self._progress.pop(request_id, None)
            if not reply.cancel():
                reply.exception()  # Otherwise asyncio may warn that it was never retrieved.
            elif method != "initialize":
                self._send(client.cancellation(request))

    async def _find_server(self) -> str:
        async def find() -> None:
            self._server_state = await self._evaluate("client => client.findServer()")

        finding = self._tasks.start(find())
        while not await self._wait(finding):
            pass  # The page has a reason to run no script.
        self._raise_if_gone()
        return self._server_state

    async def _listen(self) -> None:
        while not self.is_gone:
            for message in client.decode_messages(await self._evaluate("client => client.receive()")):
                self._watchdog.last_message_time = time.monotonic()
                try:
                    await self._handle_message(message)
                except (ValueError, TypeError, LookupError):
                    log.warning("The page's %.80r is not valid MCP, and is dropped.", message.get("method"))

    def _send(self, message: Json) -> None:
        self._watchdog.last_message_time = time.monotonic()
        # Use a separate task, so that the message is sent even while the caller is being cancelled.
        self._tasks.start(self._evaluate("(client, text) => client.send(text)", client.encode(message)))

    async def _evaluate(self, expression: str, argument: Any = None) -> Any:
        """Returns None if the document is gone."""
        try:
            return await self._handle.evaluate(expression, argument)
        except PlaywrightError:
            self._end(self._gone_error())

    async def _wait(self, work: asyncio.Future[Any], *, is_limited: bool = True) -> bool:
        try:
            return await self._watchdog.wait(work, is_limited=is_limited)
        except PageError as error:
            self.failure = error
            self._end(error)
            raise

    async def _give_up_if_frozen(self) -> None:
        if await self._watchdog.stays_frozen():
            self.failure = client.PageFrozen(
                "The page stayed frozen after a request was cancelled, so its tab was replaced."
            )
            self._end(self.failure)

    def _raise_if_gone(self) -> None:
        if self.is_gone:
            raise self.failure or self._gone_error()

    def _end(self, error: PageError) -> None:
        self.is_gone = True
        self._interrupt_requests(error)

    def _mark_tools_outdated(self) -> None:
        self.are_tools_outdated = True
        self._changes.notify()

    def _interrupt_requests(self, error: PageError) -> None:
        self._sent_initialize = None
        self._mark_tools_outdated()
        for reply in self._replies.values():
            if not reply.done():
                reply.set_exception(error)
        for task in self._response_tasks.values():
            task.cancel()

    async def _handle_message(self, message: Json) -> None:
        params = message["params"] if isinstance(message.get("params"), dict) else {}
        match message:
            case {"method": client.READY | client.STOPPED as method}:
                self._server_state = "tab" if method == client.READY else "stopped"
                if method == client.STOPPED:
                    self._interrupt_requests(client.interrupted(client.SERVER_STOPPED))
                else:
                    self._sent_initialize = None
                    self._mark_tools_outdated()
                if self.forwards_notifications:
                    self.sync_agent_soon()
                    await self._agent.notify_all_lists_changed()
            case {"method": str(method), "id": str() | int() as request_id}:
                task = self._response_tasks[repr(request_id)] = self._tasks.start(
                    self._respond(request_id, method, params)
                )
                task.add_done_callback(lambda _: self._response_tasks.pop(repr(request_id), None))
            case {"method": str(method)}:
                await self._handle_notification(method, params)
            case {"id": str(request_id)}:
                if (reply := self._replies.get(request_id)) and not reply.done():
                    reply.set_result(message)

    async def _handle_notification(self, method: str, params: Json) -> None:
        match method:
            case "notifications/cancelled" if task := self._response_tasks.get(repr(params.get("requestId"))):
                task.cancel()
            case "notifications/progress" if progress := self._progress.get(str(params.get("progressToken"))):
                await progress(params)
            case "notifications/tools/list_changed":
                self._mark_tools_outdated()
        if self.forwards_notifications:
            await self._agent.handle_notification(method, params)

    async def _respond(self, request_id: str | int, method: str, params: Json) -> None:
        capability = method.partition("/")[0]
        try:
            if method == "ping":
                reply: Json = {"result": {}}
            elif capability in self._agent.capabilities:
                reply = {"result": await self._agent.handle_request(method, params)}
            elif self._replies and not self._agent.defers_to_other_clients:
                raise RequestFailed(METHOD_NOT_FOUND, f"The client did not declare {capability}.")
            else:
                return  # It is meant for another client on the channel.
        except RequestFailed as error:
            reply = {"error": error.to_json()}
        except ValueError:
            reply = {"error": RequestFailed(INVALID_PARAMS, f"The params of {method} are invalid.").to_json()}
        envelope = {"jsonrpc": "2.0", "id": request_id}
        try:
            self._send(envelope | reply)
        except InexactNumber as error:
            self._send(envelope | {"error": RequestFailed(INVALID_PARAMS, str(error)).to_json()})
