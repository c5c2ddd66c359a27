"""Connects Playwright to a browser that the user started, and shows it only the tabs that it opens.

Connected directly, Playwright takes over every tab: it emulates focus in them, dismisses their dialogs, and
waits for ever for one that is frozen. So its DevTools messages pass through a filter.
"""

import asyncio
import json
import secrets
import signal
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from http.client import HTTPException
from itertools import count
from urllib.request import ProxyHandler, build_opener

from playwright.async_api import BrowserContext, Playwright
from playwright.async_api import Error as PlaywrightError
from websockets.asyncio.client import ClientConnection, connect
from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed, WebSocketException

from pywebmcp.devtools.client.messages import Json, PageError

_CLOSE_SECONDS = 2


@asynccontextmanager
async def attached_context(playwright: Playwright, url: str, timeout: float) -> AsyncIterator[BrowserContext]:
    """The browser's signed-in context. The tabs that are opened in it close with the block."""
    async with AsyncExitStack() as stack:
        try:
            endpoint = url if url.startswith("ws") else await asyncio.to_thread(_endpoint, url, timeout)
            socket = await stack.enter_async_context(
                connect(
                    endpoint,
                    proxy=None,
                    max_size=None,
                    ping_interval=None,
                    open_timeout=timeout,
                    close_timeout=_CLOSE_SECONDS,
                )
            )
            tabs = await stack.enter_async_context(_own_tabs(socket))
            server = await stack.enter_async_context(
                serve(tabs.serve, "127.0.0.1", 0, max_size=None, ping_interval=None, compression=None)
            )
            port = next(iter(server.sockets)).getsockname()[1]
            browser = await playwright.chromium.connect_over_cdp(
                f"ws://127.0.0.1:{port}{tabs.path}", no_defaults=True, timeout=timeout * 1000
            )
        except (OSError, ValueError, HTTPException, WebSocketException, PlaywrightError) as error:
            cause = str(getattr(error, "reason", error)).partition("\n")[0]
            raise PageError(
                f"No browser answers at {url} ({cause}). Start Chrome with --remote-debugging-port=PORT, "
                "--user-data-dir=DIR and --enable-features=WebMCP, and give that port to --attach. "
                "Chrome ignores the port unless DIR is a folder other than its default."
            ) from None
        server.server.close()  # Playwright has connected, so stop listening.
        yield browser.contexts[0]


def _endpoint(url: str, timeout: float) -> str:
    with build_opener(ProxyHandler({})).open(f"{url}/json/version", timeout=timeout) as response:
        match json.load(response):
            case {"webSocketDebuggerUrl": str(endpoint)}:
                return endpoint
    raise ValueError("it is not a debugging port")


class _OwnTabs:
    """Passes messages between Playwright and the browser, and attaches only to the tabs that it creates."""

    def __init__(self, browser: ClientConnection) -> None:
        self.path = f"/{secrets.token_urlsafe()}"
        self._browser = browser
        self._playwright: ServerConnection | None = None
        self._target_ids: set[str] = set()
        self._creations: set[asyncio.Task[None]] = set()
        self._replies: dict[int, asyncio.Future[Json]] = {}
        self._ids = count(2**30)  # Playwright counts from 1.

    async def serve(self, playwright: ServerConnection) -> None:
        if self._playwright or not playwright.request or playwright.request.path != self.path:
            return
        self._playwright = playwright
        with suppress(ConnectionClosed):
            async for text in playwright:
                message = json.loads(text)
                method = None if "sessionId" in message else message["method"]
                if method == "Target.setAutoAttach":
                    await playwright.send(json.dumps({"id": message["id"], "result": {}}))
                elif method == "Target.createTarget":
                    task = asyncio.create_task(self._create_tab(message, playwright))
                    self._creations.add(task)
                    task.add_done_callback(self._creations.discard)
                else:
                    await self._browser.send(text)

    async def read_browser(self) -> None:
        with suppress(ConnectionClosed):
            async for text in self._browser:
                if self._replies and (message := json.loads(text)).get("id") in self._replies:
                    self._replies.pop(message["id"]).set_result(message)
                elif self._playwright:
                    with suppress(ConnectionClosed):
                        await self._playwright.send(text)
        if self._playwright:
            await self._playwright.close()

    async def close(self) -> None:
        with suppress(ConnectionClosed, TimeoutError):
            async with asyncio.timeout(_CLOSE_SECONDS):
                await asyncio.gather(*self._creations)
                while self._target_ids:
                    await self._request("Target.closeTarget", {"targetId": self._target_ids.pop()})

    async def _create_tab(self, request: Json, playwright: ServerConnection) -> None:
        with suppress(ConnectionClosed):
            # Taking the foreground would interrupt the user, and make Chrome dismiss their tab's dialog.
            reply = await self._request(request["method"], {**request["params"], "background": True})
            if target_id := reply.get("result", {}).get("targetId"):
                self._target_ids.add(target_id)
                # Playwright expects to be attached to a tab by the time it learns the tab's id.
                await self._request("Target.attachToTarget", {"targetId": target_id, "flatten": True})
            await playwright.send(json.dumps({**reply, "id": request["id"]}))

    async def _request(self, method: str, params: Json) -> Json:
        request_id = next(self._ids)
        reply: asyncio.Future[Json] = asyncio.get_running_loop().create_future()
        self._replies[request_id] = reply
        await self._browser.send(json.dumps({"id": request_id, "method": method, "params": params}))
        return await asyncio.shield(reply)


@asynccontextmanager
async def _own_tabs(browser: ClientConnection) -> AsyncIterator[_OwnTabs]:
    tabs = _OwnTabs(browser)
    reading = asyncio.create_task(tabs.read_browser())
    try:
        with _closing_at_signals(tabs):
            yield tabs
    finally:
        await tabs.close()
        reading.cancel()


@contextmanager
def _closing_at_signals(tabs: _OwnTabs) -> Iterator[None]:
    """Closes the tabs before a signal ends the process. Some clients stop their servers that way."""
    loop = asyncio.get_running_loop()
    handled = []

    def on_signal(number: int) -> None:
        signal.signal(number, signal.SIG_DFL)
        loop.create_task(tabs.close()).add_done_callback(lambda _: signal.raise_signal(number))

    for number in (signal.SIGINT, signal.SIGTERM):
        if signal.getsignal(number) == signal.SIG_DFL:
            with suppress(NotImplementedError):  # Windows has no such handlers.
                loop.add_signal_handler(number, on_signal, number)
                handled.append(number)
    try:
        yield
    finally:
        for number in handled:
            loop.remove_signal_handler(number)
            signal.signal(number, signal.SIG_DFL)
