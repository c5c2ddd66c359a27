"""Completes urllib3's own support for browsers, on which `requests` runs.

As it comes, that support cannot send a file, follows every redirect and forgets where they ended, takes the
connect timeout for the read timeout, and does not explain a failure. This is the one file that uses
urllib3's private `_response`: see tests/build/test_private_apis.py.
"""

from typing import Any

from . import transport


def adapt_connection(module: Any) -> None:
    getresponse = module.EmscriptenHTTPConnection.getresponse

    def send_and_get_response(connection: Any) -> Any:
        request = connection._response
        body, timeout = transport.read_body(request.body), connection.timeout or None
        answer = transport.send(
            transport.Request(
                request.method, request.url, request.headers, body, timeout, transport.follows_redirects.get()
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
        with transport.following_redirects(redirect and 0 not in (retries.redirect, retries.total)):
            return urlopen(manager, method, url, redirect, **options)

    module.PoolManager.urlopen = with_redirect_rule


def adapt_sessions(module: Any) -> None:
    from http.client import responses

    send, build_response = module.Session.send, module.HTTPAdapter.build_response

    def with_redirect_rule(session: Any, request: Any, **options: Any) -> Any:
        follow = options.get("allow_redirects", True) and session.max_redirects > 0
        try:
            with transport.following_redirects(follow):
                return send(session, request, **options)
        except transport.Redirected as error:
            raise module.TooManyRedirects(str(error), request=request) from None

    def with_final_url(adapter: Any, request: Any, raw: Any) -> Any:
        response = build_response(adapter, request, raw)
        response.url = getattr(raw, "url", None) or response.url
        response.reason = response.reason or responses.get(raw.status, "")
        return response

    module.Session.send, module.HTTPAdapter.build_response = with_redirect_rule, with_final_url
