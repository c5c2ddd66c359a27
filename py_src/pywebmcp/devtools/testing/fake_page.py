"""A page in memory, for testing code that uses `pywebmcp.page` under CPython."""

import asyncio
import inspect
import json as jsonlib
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import parse_qsl, quote, urljoin, urlsplit

from pywebmcp.authoring import http, page_values
from pywebmcp.core import current, exposed
from pywebmcp.core.call import Call, Caller, Done
from pywebmcp.core.errors import AuthorError, ExecutionError
from pywebmcp.core.limits import decode, encode, encode_exact
from pywebmcp.core.tasks import spawn
from pywebmcp.devtools.client.messages import PageError
from pywebmcp.devtools.testing.fake_storage import FakeStorage

_REDIRECT_STATUSES = (301, 302, 303, 307, 308)
_MAX_REDIRECTS = 20


@dataclass(frozen=True)
class Request:
    """What `page.fetch` sent. `json` is the parsed body, or None."""

    method: str
    url: str
    headers: http.Headers
    json: Any

    @property
    def path(self) -> str:
        return urlsplit(self.url).path

    @property
    def params(self) -> dict[str, str]:
        """The last value of each name in the query."""
        return dict(parse_qsl(urlsplit(self.url).query, keep_blank_values=True))


class FakePage:
    """Inside `with FakePage() as fake:`, this is what `pywebmcp.page` talks to.

    `handler` gets each `Request` that has no canned response, and returns `FakePage.response(...)`.
    """

    def __init__(
        self, *, cookies: Mapping[str, str] | None = None, handler: Callable[[Request], Any] | None = None
    ) -> None:
        self.cookies = dict(cookies or {})
        self.handler = handler
        self.requests: list[Request] = []
        self.navigations: list[str] = []
        self._functions: dict[str, Callable[..., Any]] = {}
        self._responses: dict[tuple[str | None, str], http.Response] = {}
        self._storage = FakeStorage()
        self._exit_stack = ExitStack()

    def __enter__(self) -> Self:
        connection = _Connection(self._answer, lambda url: self.navigations.append(url), self._storage)
        earlier = current.set_only_page(connection)
        self._exit_stack.callback(current.set_only_page, earlier)
        return self

    def __exit__(self, *exception: object) -> None:
        self._exit_stack.close()

    def expose(self, name: str, function: Callable[..., Any]) -> None:
        """Stand in for `WebMCP.expose`."""
        self._functions[name] = function

    @staticmethod
    def response(
        *,
        status: int = 200,
        json: Any = None,
        text: str = "",
        content: bytes = b"",
        headers: Mapping[str, str] | None = None,
    ) -> http.Response:
        defaults = {}
        if json is not None:
            text = jsonlib.dumps(page_values.pack(json, "json=", plain_json=True))
            defaults["content-type"] = "application/json"
        return http.Response(
            status, http.Headers({**defaults, **(headers or {})}), content or text.encode(), ""
        )

    def respond(self, url: str, method: str | None = None, **response: Any) -> None:
        """Answer requests for a URL with `response(**response)`. A URL without a query matches any query."""
        self._responses[method and method.upper(), url] = self.response(**response)

    async def call_python(self, name: str, /, *args: Any) -> Any:
        """Stand in for `WebMCP.callPython`. Where that rejects, this raises `PageError`."""
        arguments = encode(page_values.pack(args, f'An argument of "{name}"'), "The call")
        answered: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
        call = Call(Caller(), answered.set_result)
        call.start(lambda: exposed.run(name, arguments, call))
        try:
            outcome = await answered
        except asyncio.CancelledError:
            call.cancel()
            raise
        if isinstance(outcome, Exception):
            raise PageError(str(outcome))
        return page_values.unpack(_through_json(outcome))

    async def _answer(self, action: current.PageAction, details: Any) -> Any:
        match action:
            case "call":
                return await self._call(details["name"], details["args"])
            case "fetch":
                return page_values.pack(await self._fetch(details), "The response")
            case "cookie":
                return "; ".join(f"{quote(name)}={quote(value)}" for name, value in self.cookies.items())
            case "storage":
                return page_values.pack(await self._storage.run_step(details), "The store")

    async def _call(self, name: str, args: list[Any]) -> Any:
        if name not in self._functions:
            raise exposed.not_exposed(name, self._functions, "The page", "FakePage.expose")
        try:
            value = await _awaited(self._functions[name](*args))
        except AssertionError:
            raise
        except Exception as error:
            raise ExecutionError(str(error)) from None
        try:
            return page_values.pack(value, f'The result of "{name}"')
        except TypeError as error:
            raise AuthorError(str(error)) from None

    async def _fetch(self, sent: http.Request) -> dict[str, Any]:
        body = jsonlib.loads(sent["body"] or "null")
        request = Request(sent["method"], sent["url"], http.Headers(sent["headers"]), body)
        for _ in range(_MAX_REDIRECTS + 1):
            try:
                response = await self._response_to(request)
            except OSError as error:
                raise ExecutionError(f"{sent['failure']}: {error}") from None
            is_redirect = response.status in _REDIRECT_STATUSES
            if is_redirect and sent["redirect"] == "manual":
                return {"status": 0}
            if not (is_redirect and "location" in response.headers):
                return {
                    "status": response.status,
                    "url": request.url.partition("#")[0],
                    "headers": response.headers,
                    "content": response.content,
                }
            request = _redirected(request, response)
        raise ExecutionError(f"{sent['failure']}: too many redirects")

    async def _response_to(self, request: Request) -> http.Response:
        method, url = request.method, request.url
        self.requests.append(request)
        keys = [(verb, address) for address in (url, http.without_query(url)) for verb in (method, None)]
        response = next((self._responses[key] for key in keys if key in self._responses), None)
        if response is None and self.handler:
            response = await _awaited(self.handler(request))
        if not isinstance(response, http.Response):
            raise AssertionError(
                f"The FakePage has no response for {method} {url}. "
                "Add one with respond(), or return FakePage.response() from its handler."
            )
        return response


@dataclass
class _Connection:
    """The `current.Page` of a `FakePage`."""

    answer: Callable[[current.PageAction, Any], Any]
    on_navigate: Callable[[str], None]
    storage: FakeStorage
    is_shared: bool = False

    def write_console(self, level: current.ConsoleLevel, text: str) -> None:
        print(text)

    def navigate(self, url: str, after_request: int | None) -> None:
        self.on_navigate(url)

    def request(self, action: current.PageAction, json: str, done: Done) -> Callable[[], object]:
        details = page_values.unpack(decode(json, "The request"))
        if action == "storage" and details["step"] == "hold":
            return self.storage.hold(details["block"], details["name"])

        async def answer() -> None:
            try:
                done(_through_json(await self.answer(action, details)))
            except asyncio.CancelledError:
                raise
            # `pytest.fail` raises what is not an `Exception`, and the test must not hang for that.
            except BaseException as error:
                done(error)

        return spawn(answer()).cancel


def _redirected(request: Request, response: http.Response) -> Request:
    """Return the request that a browser makes next."""
    url = urljoin(request.url, response.headers["location"])
    becomes_get = response.status == 303 or (response.status < 303 and request.method == "POST")
    if not becomes_get or request.method == "HEAD":
        return Request(request.method, url, request.headers, request.json)
    headers = {name: value for name, value in request.headers.items() if name != "content-type"}
    return Request("GET", url, http.Headers(headers), None)


def _through_json(value: Any) -> Any:
    return decode(encode_exact(value, "The result"), "The result")


async def _awaited(value: Any) -> Any:
    return await value if inspect.isawaitable(value) else value
