"""The web page, as Python sees it from any thread: its functions, requests, cookies, address and storage."""

import asyncio
import re
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import unquote

from .authoring import exposing, http, page_values
from .authoring.errors import ToolError
from .authoring.http import Response
from .core import current
from .core.errors import AuthorError, ExecutionError, NotFound
from .core.limits import encode_exact

if TYPE_CHECKING:
    from .authoring.storage import Block

__all__ = ["Response", "call", "cookie", "expose", "fetch", "navigate", "storage"]

_Function = TypeVar("_Function", bound=Callable[..., Any])
# Browsers skip these at the start of a URL, and some of them anywhere in it.
_BLANKS = re.compile(r"[\x00-\x20\s\ufeff]")
_RAISED_AS: dict[type, type[Exception]] = {
    NotFound: LookupError,
    AuthorError: TypeError,
    ExecutionError: ToolError,
}


async def call(name: str, /, *args: Any) -> Any:
    """Run the function that the page gave to `WebMCP.expose`. What it throws is raised as a `ToolError`."""
    sendable = page_values.pack(args, f'An argument of page.call("{name}")')
    return await _request("call", {"name": name, "args": sendable})


def expose(function: _Function) -> _Function:
    """Offer a function, by its name, to the page's `WebMCP.callPython`. No agent sees it."""
    exposing.expose(function)
    return function


async def fetch(
    url: str,
    method: str = "GET",
    *,
    params: Mapping[str, Any] | None = None,
    json: Any = None,
    headers: Mapping[str, str] | None = None,
    follow_redirects: bool = False,
) -> Response:
    """Fetch as the page, with its cookies and base URL.

    Raise a `ToolError` if no response comes, or at a redirect unless `follow_redirects` is true.
    """
    request = http.build_request(url, method, params, json, headers, follow_redirects)
    answer = await _request("fetch", page_values.pack(request, "The request"))
    if answer["status"] == 0:  # All that a browser shows of a redirect that it did not follow.
        redirect = http.describe_redirect(request["method"], url)
        raise ToolError(f"{redirect} page.fetch follows a redirect only with follow_redirects=True.")
    return Response(answer["status"], http.Headers(answer["headers"]), answer["content"], answer["url"])


async def cookie(name: str) -> str | None:
    """Return a cookie's decoded value, or `None` if the page's scripts cannot see one of that name."""
    cookies: str = await _request("cookie", None)
    for pair in cookies.split(";"):
        key, equals, value = pair.strip().partition("=")
        if equals and name in (key, unquote(key)):
            return _decode_cookie(value)
    return None


def navigate(url: str) -> None:
    """Go to a URL once the page's open calls, this one included, are answered."""
    if not isinstance(url, str):
        raise TypeError(f"page.navigate needs a URL as a string, not {type(url).__name__}.")
    if _BLANKS.sub("", url).lower().startswith("javascript:"):
        raise ValueError("page.navigate refuses javascript: URLs. To run the page's code, use page.call.")
    scope = _scope("navigate")
    if not (scope.call and scope.call.was_cancelled):
        scope.page.navigate(url, scope.request_id if scope.is_in_call else None)


def storage(name: str) -> "Block":
    """Open a folder that the browser keeps, for `async with` or `with`. Only a normal end saves it."""
    from .authoring.storage import Block

    return Block(
        name, lambda: _scope("storage"), lambda step: _request("storage", page_values.pack(step, "The store"))
    )


def _decode_cookie(value: str) -> str:
    if len(value) > 1 and value[0] == value[-1] == '"':
        value = value[1:-1]
    try:
        return unquote(value, errors="strict")
    except UnicodeDecodeError:
        return value


def _scope(function_name: str) -> current.Scope:
    scope = current.scope()
    if scope is None or (scope.page.is_shared and not scope.is_in_call):
        raise RuntimeError(
            f"page.{function_name} has no page here. In a shared worker, use it only while a call runs. "
            "In a test, use it inside `with pywebmcp.testing.FakePage():`."
        )
    return scope


async def _request(action: current.PageAction, details: Any) -> Any:
    scope = _scope(action)
    answered: asyncio.Future[Any] = asyncio.get_running_loop().create_future()

    def done(outcome: Any) -> None:
        if not answered.done():
            answered.set_result(outcome)

    cancel = scope.page.request(action, encode_exact(details, f"The data for page.{action}"), done)
    if scope.call:
        # The request may be in a task of the author's, which is not cancelled with the call.
        scope.call.on_cancel(answered.cancel)
    try:
        outcome = await answered
    finally:
        cancel()
    if type(outcome) in _RAISED_AS:
        raise _RAISED_AS[type(outcome)](str(outcome))
    if isinstance(outcome, BaseException):
        raise outcome
    return page_values.unpack(outcome)
