"""An MCP client for one document. It uses a legacy revision, which every runtime supports."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import JSHandle

from pywebmcp.core.integers import InexactNumber
from pywebmcp.devtools.bridge.watchdog import Watchdog
from pywebmcp.devtools.client import messages as client
from pywebmcp.devtools.client.messages import Json, PageError, RequestFailed
from pywebmcp.mcp.jsonrpc import INVALID_PARAMS, METHOD_NOT_FOUND

log = logging.getLogger("pywebmcp")

Progress = Callable[[Json], Awaitable[None]]
_LIST_KINDS = ("tools", "resources", "prompts")


@dataclass
class Agent:
    """The client that the page serves. This base class ignores notifications and rejects requests."""

    revision: str = client.REVISION
    capabilities: Json = field(default_factory=dict)
    subscriptions: list[str] = field(default_factory=list)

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
        timeout: float,
        is_paused: Callable[[], bool],
    ) -> None:
        self.tools_changed = asyncio.Event()
        """Set when the tools change or the document is gone. The waiter clears it."""
        self.is_gone = False
        self._handle = handle
        self._requests = requests
        self._agent = agent
        self._timeout = timeout
        self._is_paused = is_paused
        self._watchdog = Watchdog(handle, timeout, is_paused)
        self._server_state = "absent"
        self._replies: dict[str, asyncio.Future[Json]] = {}
        self._progress: dict[str, Progress] = {}
        self._response_tasks: dict[str, asyncio.Task[None]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._sent_initialize: Json | None = None
        self._subscribed: set[str] = set()
        self._sync_lock = asyncio.Lock()

    async def connect(self, seconds_if_absent: float) -> None:
        """Finds the server. This starts the page's Python, which may take long but must not freeze it."""
        finding = asyncio.create_task(self._find_server(seconds_if_absent))
        try:
            while not (await asyncio.wait([finding], timeout=1))[0]:
                try:
                    await asyncio.wait_for(self._handle.evaluate("() => {}"), self._timeout)
                except TimeoutError:
                    if not self._is_paused():
                        raise client.frozen(self._timeout, "--timeout") from None
            await finding
        finally:
            finding.cancel()

    async def _find_server(self, seconds_if_absent: float) -> None:
        deadline = time.monotonic() + client.start_limit(self._timeout)
        waits = [self._timeout * 1000, seconds_if_absent * 1000]
        while (state := await self._handle.evaluate(client.CONNECT, waits)) == "starting":
            if time.monotonic() > deadline:
                raise client.start_timed_out(self._timeout, "--timeout")
        self._server_state = state
        # Discard the notifications so far: the agent has not listed anything yet.
        for message in client.decode_messages(await self._handle.evaluate(client.DRAIN)):
            if message.get("method") == client.READY:
                self._server_state = "tab"

    async def run_tools_files(self) -> None:
        """Runs a pywebmcp page's tools files, even recorded ones, which otherwise wait for a call."""
        await self._handle.evaluate("() => globalThis.WebMCP?.runPython && WebMCP.start()")

    def check_connection(self, url: str) -> None:
        """Raises `PageError` if the document has no server that answers."""
        client.check_connection(self._server_state, url)

    async def listen(self) -> None:
        """Handles the page's messages. Raises Playwright's error once it is gone, `PageError` if it hangs."""
        tasks = [asyncio.create_task(self._receive()), asyncio.create_task(self._watchdog.run())]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()

    async def _receive(self) -> None:
        while True:
            for message in client.decode_messages(await self._handle.evaluate(client.RECEIVE, None)):
                try:
                    await self._handle_message(message)
                except (ValueError, TypeError, LookupError):
                    log.warning("The page's %.80r is not valid MCP, and is dropped.", message.get("method"))

    async def is_leaving(self) -> bool:
        """Whether the page has begun to navigate since the last call was sent, or does so in a moment."""
        try:
            return self.is_gone or bool(await self._handle.evaluate(client.IS_LEAVING))
        except PlaywrightError:
            return True

    def end(self, error: PageError) -> None:
        """Marks the document as gone, and fails every open request."""
        self.is_gone = True
        self._reset(error)

    async def sync_agent(self) -> None:
        """Sends the agent's capabilities and subscriptions to the page, if they have changed."""
        async with self._sync_lock:
            params = client.initialize_params(self._agent.capabilities, self._agent.revision)
            if params != self._sent_initialize:
                capabilities = (await self.query("initialize", params)).get("capabilities", {})
                self._send(client.notification("notifications/initialized"))
                self._sent_initialize, self._subscribed = params, set()
                if isinstance(capabilities, dict) and "logging" in capabilities:
                    # A level can differ from one request to the next, so the agent does the filtering.
                    await self.query("logging/setLevel", {"level": "debug"})
            wanted = set(self._agent.subscriptions)
            for uri in wanted ^ self._subscribed:
                # A page may lack subscriptions, or this resource, and the next page may have both.
                with suppress(RequestFailed):
                    await self.query(f"resources/{'' if uri in wanted else 'un'}subscribe", {"uri": uri})
            self._subscribed = wanted

    def sync_agent_soon(self) -> None:
        """Runs `sync_agent` in the background, so that subscriptions work while the agent is idle."""
        if self._server_state in ("tab", "native"):
            self._spawn(self.sync_agent())

    async def query(self, method: str, params: Json | None = None) -> Json:
        """Sends a request with a time limit. Use it for those that never wait for a person."""
        try:
            async with asyncio.timeout(self._timeout):
                return await self.request(method, params)
        except TimeoutError:
            raise client.timed_out(method, self._timeout, "--timeout") from None

    async def list_all(self, method: str, key: str) -> list[Json]:
        """The entries on every page of a list."""
        entries: list[Json] = []
        cursors: list[str] = []
        while True:
            try:
                result = await self.query(method, {"cursor": cursors[-1]} if cursors else None)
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

    async def request(self, method: str, params: Json | None, progress: Progress | None = None) -> Json:
        """Sends a request once. Cancelling this cancels it in the page."""
        if self.is_gone:
            raise client.interrupted(client.NAVIGATED)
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
        self._watchdog.request_began()
        was_cancelled = False
        try:
            return client.result_of(method, await reply)
        except asyncio.CancelledError:
            was_cancelled = True
            if method != "initialize":
                self._send(client.cancellation(request))
            raise
        finally:
            self._watchdog.request_ended(was_cancelled=was_cancelled)
            self._replies.pop(request_id, None)
            self._progress.pop(request_id, None)

    def _send(self, message: Json) -> None:
        # Use a separate task, so that the message is sent even while the caller is being cancelled.
        self._spawn(self._handle.evaluate(client.SEND, client.encode(message)))

    def _spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[None]:
        async def run() -> None:
            # `listen` notices the loss of the document, and requests report the page's failures.
            with suppress(PlaywrightError, PageError, RequestFailed):
                await work

        task = asyncio.create_task(run())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda _: work.close())
        return task

    def _reset(self, error: PageError) -> None:
        self._sent_initialize = None
        self.tools_changed.set()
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
                    self._reset(client.interrupted(client.SERVER_STOPPED))
                else:
                    self._sent_initialize = None
                    self.tools_changed.set()
                    self.sync_agent_soon()
                await self._agent.notify_all_lists_changed()
            case {"method": str(method), "id": str() | int() as request_id}:
                task = self._response_tasks[repr(request_id)] = self._spawn(
                    self._respond(request_id, method, params)
                )
                task.add_done_callback(lambda _: self._response_tasks.pop(repr(request_id), None))
            case {"method": "notifications/cancelled"}:
                if responding := self._response_tasks.get(repr(params.get("requestId"))):
                    responding.cancel()
            case {"method": "notifications/progress"}:
                if progress := self._progress.get(str(params.get("progressToken"))):
                    await progress(params)
            case {"method": str(method)}:
                if method == "notifications/tools/list_changed":
                    self.tools_changed.set()
                await self._agent.handle_notification(method, params)
            case {"id": str(request_id)}:
                if (reply := self._replies.get(request_id)) and not reply.done():
                    reply.set_result(message)

    async def _respond(self, request_id: str | int, method: str, params: Json) -> None:
        capability = method.partition("/")[0]
        try:
            if method == "ping":
                reply: Json = {"result": {}}
            elif capability in self._agent.capabilities:
                reply = {"result": await self._agent.handle_request(method, params)}
            elif self._replies:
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
