# /// script
# dependencies = ["requests", "httpx"]
# ///
"""Makes the same request with each HTTP library."""

import os
import urllib.error
import urllib.request

import httpx
import requests

from pywebmcp import tool


def with_urllib(method, url, body, headers, timeout):
    try:
        request = urllib.request.Request(url, headers=headers, method=method)
        response = urllib.request.urlopen(request, body, timeout)
    except urllib.error.HTTPError as error:
        response = error
    else:
        assert response.status < 400
    return response.status, response.url, response.headers, response.read()


@tool
async def send(library: str, url: str, body: list[int] | None = None, timeout: float = 30) -> dict:
    method, data, headers = "POST" if body else "GET", body and bytes(body), {"X-Token": "t"} if body else {}
    try:
        if library == "urllib":
            status, final_url, received, content = with_urllib(method, url, data, headers, timeout)
        else:
            if library == "requests":
                response = requests.request(method, url, data=data, headers=headers, timeout=timeout)
            elif library == "httpx":
                response = httpx.request(method, url, content=data, headers=headers, timeout=timeout)
            else:
                async with httpx.AsyncClient(timeout=timeout) as client:
                    response = await client.request(method, url, content=data, headers=headers)
            status, final_url = response.status_code, str(response.url)
            received, content = response.headers, response.content
    except (OSError, httpx.HTTPError) as error:
        return {"error": type(error).__name__, "message": str(error)}
    return {"status": status, "url": final_url, "seen": received.get("X-Seen"), "body": list(content)}


@tool
def plotting_backend() -> str:
    """Return the backend that matplotlib would use."""
    return os.environ["MPLBACKEND"]
