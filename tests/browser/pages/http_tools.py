# /// script
# dependencies = ["requests", "httpx"]
# ///
"""Makes the same request with each HTTP library."""

import asyncio
import os
import urllib.error
import urllib.request

import httpx
import requests
import urllib3

from pywebmcp import page, tool


class NoRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *arguments):
        return None


def with_urllib(method, url, body, headers, timeout, follow):
    opener = urllib.request.build_opener(*[NoRedirects] * (follow is False))
    try:
        response = opener.open(urllib.request.Request(url, headers=headers, method=method), body, timeout)
    except urllib.error.HTTPError as error:
        response = error
    else:
        assert response.status < 400
    return response.status, response.url, response.headers, response.read()


def with_urllib3(method, url, body, headers, timeout, follow):
    options = {} if follow is None else {"redirect": follow}
    response = urllib3.request(method, url, body=body, headers=headers, timeout=timeout, **options)
    return response.status, response.url, response.headers, response.data


def with_requests(method, url, body, headers, timeout, follow):
    options = {} if follow is None else {"allow_redirects": follow}
    # The connect timeout must not limit the wait for the response.
    return parts(
        requests.request(method, url, data=body, headers=headers, timeout=(1e-6, timeout), **options)
    )


def with_httpx(method, url, body, headers, timeout, follow):
    options = {} if follow is None else {"follow_redirects": follow}
    return parts(httpx.request(method, url, content=body, headers=headers, timeout=timeout, **options))


async def with_async_httpx(method, url, body, headers, timeout, follow):
    options = {} if follow is None else {"follow_redirects": follow}
    async with httpx.AsyncClient(timeout=timeout, **options) as client:
        return parts(await client.request(method, url, content=body, headers=headers))


async def with_page(method, url, body, headers, timeout, follow):
    options = {} if follow is None else {"follow_redirects": follow}
    response = await page.fetch(url, method, json=body and list(body), headers=headers, **options)
    return response.status, response.url, response.headers, response.content


def parts(response):
    return response.status_code, str(response.url), response.headers, response.content


async def in_callback(function, *arguments):
    """Run a function where Python cannot suspend, as in a browser without JSPI."""
    import js
    from pyodide.ffi import can_run_sync, create_once_callable

    outcome = asyncio.get_running_loop().create_future()

    def run():
        try:
            assert not can_run_sync()
            outcome.set_result(function(*arguments))
        except Exception as error:
            outcome.set_exception(error)

    js.setTimeout(create_once_callable(run))
    return await outcome


@tool
async def send(
    library: str,
    url: str,
    jspi: bool,
    method: str = "GET",
    body: list[int] | None = None,
    headers: dict[str, str] | None = None,
    timeout: float = 30,
    follow: bool | None = None,
) -> dict:
    function = globals()[f"with_{library}"]
    arguments = method, url, body and bytes(body), headers or {}, timeout, follow
    try:
        result = function(*arguments) if jspi else await in_callback(function, *arguments)
        status, final_url, received, content = await result if asyncio.iscoroutine(result) else result
    except Exception as error:
        return {"error": type(error).__name__, "message": str(error)}
    return {"status": status, "url": final_url, "seen": received.get("X-Seen"), "body": list(content)}


@tool
def refusals(url: str) -> list[str]:
    """Return the errors for arguments that a browser cannot honour."""
    messages = []
    for attempt in (
        lambda: requests.get(url, json={"a": 1}),
        lambda: requests.get(url, cookies={"sid": "service"}),
        lambda: httpx.get(url, cookies={"sid": "service"}),
    ):
        try:
            attempt()
        except ValueError as error:
            messages.append(str(error))
    return messages


@tool
def synchronous_get(url: str) -> str:
    """Return the error of a request that must not follow redirects."""
    try:
        return httpx.get(url, timeout=None).text
    except httpx.HTTPError as error:
        return type(error).__name__


@tool
def plotting_backend() -> str:
    """Return the backend that matplotlib would use."""
    return os.environ["MPLBACKEND"]
