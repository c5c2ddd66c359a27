"""Completes urllib3's own support for browsers, on which `requests` runs.

As it comes, that support cannot send a file, forgets where redirects ended, and does not explain a failure.
"""

from importlib import import_module
from typing import Any

from . import transport


def adapt_urllib3(connection: Any) -> None:
    exceptions = import_module("urllib3.exceptions")

    def send_request(request: Any) -> Any:
        body = transport.read_body(request.body)
        try:
            answer = transport.send(
                transport.Request(request.method, request.url, request.headers, body, request.timeout)
            )
        except TimeoutError as error:
            raise exceptions.ReadTimeoutError(None, request.url, str(error)) from None
        request.url = answer.url
        return connection.EmscriptenResponse(answer.status, answer.headers, answer.body, request)

    connection.send_request = connection.send_streaming_request = send_request


def adapt_requests(adapters: Any) -> None:
    from http.client import responses

    build_response = adapters.HTTPAdapter.build_response

    def with_final_url(adapter: Any, request: Any, raw: Any) -> Any:
        response = build_response(adapter, request, raw)
        response.url = getattr(raw, "url", None) or response.url
        response.reason = response.reason or responses.get(raw.status, "")
        return response

    adapters.HTTPAdapter.build_response = with_final_url
