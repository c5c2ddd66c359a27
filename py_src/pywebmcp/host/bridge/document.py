"""An MCP client for one document. It speaks the handshake era, which every runtime knows."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import JSHandle

from pywebmcp.host import client
from pywebmcp.host.client import METHOD_NOT_FOUND, Json, PageError, RequestFailed

Progress = Callable[[Json], Awaitable[None]]
LISTS = ("tools", "resources", "prompts")


@dataclass
class Agent:
    """Whom the page is serving. As it is, this is a shell, which hears nothing and answers nothing."""

    revision: str = client.REVISION
    capabilities: Json = field(default_factory=dict)
    subscriptions: list[str] = field(default_factory=list)

    async def hear(self, method: str, params: Json) -> None:
        """Takes a notification from the page."""

    async def answer(self, method: str, params: Json) -> Json:
        """Answers a request from the page for something in `capabilities`, or raises `RequestFailed`."""
        raise RequestFailed(METHOD_NOT_FOUND, f"The client cannot answer {method}.")

    async def hear_that_all_changed(self) -> None:
        for kind in LISTS:
            await self.hear(f"notifications/{kind}/list_changed", {})


class Document:
    """Talks through the in-page client behind `handle`, which ends with its document."""

    def __init__(self, handle: JSHandle, requests: client.Requests, agent: Agent, timeout: float) -> None:
        self.tools_changed = asyncio.Event()
        """Set when the page announces other tools, or is gone. Whoever waits for it clears it."""
        self.is_gone = False
        self._handle = handle
        self._requests = requests
        self._agent = agent
        self._timeout = timeout
        self._server = "absent"
        self._replies: dict[str, asyncio.Future[Json]] = {}
        self._progress: dict[str, Progress] = {}
        self._answers: dict[str, asyncio.Task[None]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._greeting: Json | None = None
        self._subscribed: set[str] = set()
        self._updating = asyncio.Lock()

    async def connect(self) -> None:
        """Finds who answers, which wakes a sleeping runtime. That may be slow, while the page stays alive."""
        finding = asyncio.create_task(self._find_server())
        try:
            while not (await asyncio.wait([finding], timeout=1))[0]:
                await asyncio.wait_for(self._handle.evaluate("() => {}"), self._timeout)
            await finding
        except TimeoutError:
            raise PageError(
                f"The page has been frozen for {self._timeout:g} s. Look for a script or a Python file that "
                "never ends. If it needs longer, raise --timeout."
            ) from None
        finally:
            finding.cancel()

    async def _find_server(self) -> None:
        self._server = await self._handle.evaluate(client.CONNECT, self._timeout * 1000)
        # What came before anyone could ask is no news.
        for message in map(json.loads, await self._handle.evaluate(client.DRAIN)):
            if message.get("method") == client.READY:
                self._server = "tab"

    def check(self, url: str) -> None:
        """Raises `PageError` if nobody in the document answers."""
        client.check_connection(self._server, url)

    async def listen(self) -> None:
        """Takes the page's messages, in order, until Playwright raises because the document is gone."""
        while True:
            for message in map(json.loads, await self._handle.evaluate(client.RECEIVE, None)):
                await self._take(message)

    def end(self, error: PageError) -> None:
        """Gives every open request its one answer."""
        self.is_gone = True
        self._forget(error)

    async def update(self) -> None:
        """Tells the page what it does not yet know of the agent: its capabilities and subscriptions."""
        async with self._updating:
            greeting = client.greeting(self._agent.capabilities, self._agent.revision)
            if greeting != self._greeting:
                offered = (await self.query("initialize", greeting)).get("capabilities", {})
                self._send(client.notification("notifications/initialized"))
                self._greeting, self._subscribed = greeting, set()
                if "logging" in offered:
                    # A level can differ from one request to the next, so the agent does the filtering.
                    await self.query("logging/setLevel", {"level": "debug"})
            wanted = set(self._agent.subscriptions)
            for uri in wanted ^ self._subscribed:
                # A page may lack subscriptions, or this resource, and the next page may have both.
                with suppress(RequestFailed):
                    await self.query(f"resources/{'' if uri in wanted else 'un'}subscribe", {"uri": uri})
            self._subscribed = wanted

    def update_soon(self) -> None:
        """The same without waiting, so that subscriptions hold while the agent is idle."""
        if self._server in ("tab", "native"):
            self._spawn(self.update())

    async def query(self, method: str, params: Json | None = None) -> Json:
        """A request that waits for no person, and so has a time limit."""
        try:
            async with asyncio.timeout(self._timeout):
                return await self.request(method, params)
        except TimeoutError:
            raise client.no_answer(method, self._timeout, "--timeout") from None

    async def request(self, method: str, params: Json | None, progress: Progress | None = None) -> Json:
        """Sends a request once. Cancelling this cancels it in the page."""
        if self.is_gone:
            raise client.cut_off(client.NAVIGATED)
        request = self._requests.make(method, params)
        key = request["id"]
        if progress:
            meta = {**(params or {}).get("_meta", {}), "progressToken": key}
            request["params"] = {**(params or {}), "_meta": meta}
        self._send(request)
        reply = self._replies[key] = asyncio.get_running_loop().create_future()
        if progress:
            self._progress[key] = progress
        try:
            return client.result_of(await reply)
        except asyncio.CancelledError:
            if method != "initialize":
                self._send(client.cancellation(request))
            raise
        finally:
            self._replies.pop(key, None)
            self._progress.pop(key, None)

    def _send(self, message: Json) -> None:
        # A task of its own, so that a message still goes out for a caller that is being cancelled.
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

    def _forget(self, error: PageError) -> None:
        self._greeting = None
        self.tools_changed.set()
        for reply in self._replies.values():
            if not reply.done():
                reply.set_exception(error)
        for answer in self._answers.values():
            answer.cancel()

    async def _take(self, message: Json) -> None:
        params = message["params"] if isinstance(message.get("params"), dict) else {}
        match message:
            case {"method": client.READY | client.STOPPED as method}:
                self._server = "tab" if method == client.READY else "stopped"
                if method == client.STOPPED:
                    self._forget(client.cut_off(client.SHUT_DOWN))
                else:
                    self._greeting = None
                    self.tools_changed.set()
                    self.update_soon()
                await self._agent.hear_that_all_changed()
            case {"method": str(method), "id": str() | int() as key}:
                task = self._answers[repr(key)] = self._spawn(self._answer(key, method, params))
                task.add_done_callback(lambda _: self._answers.pop(repr(key), None))
            case {"method": "notifications/cancelled"}:
                if answer := self._answers.get(repr(params.get("requestId"))):
                    answer.cancel()
            case {"method": "notifications/progress"}:
                if progress := self._progress.get(str(params.get("progressToken"))):
                    await progress(params)
            case {"method": str(method)}:
                if method == "notifications/tools/list_changed":
                    self.tools_changed.set()
                await self._agent.hear(method, params)
            case {"id": str(key)} if key in self._replies and not self._replies[key].done():
                self._replies[key].set_result(message)

    async def _answer(self, key: str | int, method: str, params: Json) -> None:
        capability = method.partition("/")[0]
        try:
            if method == "ping":
                reply: Json = {"result": {}}
            elif capability in self._agent.capabilities:
                reply = {"result": await self._agent.answer(method, params)}
            elif self._replies:
                raise RequestFailed(METHOD_NOT_FOUND, f"The client did not declare {capability}.")
            else:
                return  # It is meant for another client on the channel.
        except RequestFailed as error:
            reply = {"error": {"code": error.code, "message": error.message}}
        self._send({"jsonrpc": "2.0", "id": key, **reply})
