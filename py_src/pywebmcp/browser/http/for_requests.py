"""Completes urllib3's own support for browsers, on which `requests` runs.

As it comes, that support cannot send a file, follows every redirect and forgets where they ended, takes the
connect timeout for the read timeout, and does not explain a failure.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from . import transport

# Both libraries follow redirects above the connection, and so tell it nothing about them.
_follow_redirects = ContextVar("follow_redirects", default=False)


@contextmanager
def _following_redirects(follow: bool) -> Iterator[None]:
    token = _follow_redirects.set(follow)
    try:
        yield
    finally:
        _follow_redirects.reset(token)


def adapt_connection(module: Any) -> None:
    getresponse = module.EmscriptenHTTPConnection.getresponse

    def send_and_get_response(connection: Any) -> Any:
        request = connection._response
        body, timeout = transport.read_body(request.body), connection.timeout or None
        answer = transport.send(
            transport.Request(
                request.method, request.url, request.headers, body, timeout, _follow_redirects.get()
            )
        )
        request.url = answer.url
        connection._response = module.EmscriptenResponse(answer.status, answer.headers, answer.body, request)
        return getresponse(connection)

    # The connection keeps the request until `getresponse`, by when it has been given the read timeout.
    module.send_request = module.send_streaming_request = lambda request: request
    module.EmscriptenHTTPConnection.getresponse = send_and_get_response


def adapt_pool_manager(module: Any) -> None:
    urlopen = module.PoolManager.urlopen

    def with_redirect_rule(manager: Any, method: str, url: str, redirect: bool = True, **options: Any) -> Any:
        retries = module.Retry.from_int(options.get("retries", manager.connection_pool_kw.get("retries")))
        with _following_redirects(redirect and 0 not in (retries.redirect, retries.total)):
            return urlopen(manager, method, url, redirect, **options)

    module.PoolManager.urlopen = with_redirect_rule


def adapt_sessions(module: Any) -> None:
    from http.client import responses

    send, build_response = module.Session.send, module.HTTPAdapter.build_response

    def with_redirect_rule(session: Any, request: Any, **options: Any) -> Any:
        try:
            with _following_redirects(options.get("allow_redirects", True) and session.max_redirects > 0):
                return send(session, request, **options)
        except transport.Redirected as error:
            raise module.TooManyRedirects(str(error), request=request) from None

    def with_final_url(adapter: Any, request: Any, raw: Any) -> Any:
        response = build_response(adapter, request, raw)
        response.url = getattr(raw, "url", None) or response.url
        response.reason = response.reason or responses.get(raw.status, "")
        return response

    module.Session.send, module.HTTPAdapter.build_response = with_redirect_rule, with_final_url
