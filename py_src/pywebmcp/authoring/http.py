"""The request and the response of `page.fetch`, and the rules that it shares with the HTTP libraries."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypedDict
from urllib.parse import unquote_plus, urlencode, urlsplit

from ..core.limits import encode
from . import page_values
from .errors import ToolError

SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
# A browser drops or replaces these without a word, and a server's answer can depend on them.
_FORBIDDEN_HEADERS = ("cookie", "date", "host", "origin", "referer")
_CHARSET = re.compile(r'charset\s*=\s*"?([\w.:-]+)', re.IGNORECASE)
_READABLE_TYPE = re.compile(r"(text/plain|application/([\w.-]+\+)?json)\s*(;|$)", re.IGNORECASE)
MAX_ERROR_BODY_CHARACTERS = 2000


class Headers(Mapping[str, str]):
    """Headers by name, in any case."""

    def __init__(self, headers: Mapping[str, str]) -> None:
        self._values = {name.lower(): str(value) for name, value in headers.items()}

    def __getitem__(self, name: str) -> str:
        return self._values[name.lower()]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return f"Headers({self._values})"


@dataclass(frozen=True)
class Response:
    status: int
    headers: Headers = field(repr=False)
    content: bytes = field(repr=False)
    url: str
    """Where the response came from, after any redirects."""

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @cached_property
    def text(self) -> str:
        """The body, in the charset that its Content-Type names, or else in UTF-8."""
        if charset := _CHARSET.search(self.headers.get("content-type", "")):
            with suppress(LookupError):
                return self.content.decode(charset[1], "replace").removeprefix("\ufeff")
        return self.content.decode("utf-8-sig", "replace")

    def json(self) -> Any:
        return json.loads(self.text)

    def raise_for_status(self) -> None:
        """Raise a `ToolError` unless the status is 200 to 299."""
        if not self.ok:
            summary = f"{without_query(self.url)} answered with status {self.status}"
            raise ToolError(f"{summary}: {body}" if (body := self._error_body()) else f"{summary}.")

    def _error_body(self) -> str:
        """Return what a 4xx answer says to its caller. A 5xx body or a page may show the server's insides."""
        if self.status // 100 != 4 or not _READABLE_TYPE.match(self.headers.get("content-type", "")):
            return ""
        body = self.text.strip()
        if body.startswith("<"):
            return ""
        return body if len(body) <= MAX_ERROR_BODY_CHARACTERS else f"{body[:MAX_ERROR_BODY_CHARACTERS]}…"


class Request(TypedDict):
    url: str
    method: str
    headers: dict[str, str]
    body: str | None
    redirect: Literal["follow", "manual"]
    failure: str
    """What to say if no response comes."""


def build_request(
    url: str,
    method: str,
    params: Mapping[str, Any] | None,
    data: Any,
    headers: Mapping[str, str] | None,
    follow_redirects: bool,
) -> Request:
    method, all_headers, body = method.upper(), dict(Headers(headers or {})), None
    check_headers(url, all_headers)
    if data is not None:
        if method in ("GET", "HEAD"):
            raise ValueError(f'A {method} request cannot have json=. Pass method="POST", or use params=.')
        body = encode(page_values.pack(data, "json=", plain_json=True), "json=")
        all_headers.setdefault("content-type", "application/json")
    return {
        "url": _with_params(url, params) if params else url,
        "method": method,
        "headers": all_headers,
        "body": body,
        "redirect": "follow" if follow_redirects else "manual",
        "failure": describe_failure(method, url),
    }


def check_headers(url: str, headers: Mapping[str, str]) -> None:
    """Refuse a header that the browser would not send as it is. The names are in lower case."""
    for name in _FORBIDDEN_HEADERS:
        if name in headers and not (name == "host" and _is_host_of(url, headers[name])):
            raise ValueError(
                f"A browser does not let Python set the {name.title()} header, and would send the request "
                f"with its own or with none. Remove {'the cookies' if name == 'cookie' else 'the header'}."
            )


def describe_failure(method: str, url: str) -> str:
    warning = "" if method in SAFE_METHODS else ", but the server may have acted on it"
    return f"{method} {without_query(url)} got no response{warning}"


def describe_redirect(method: str, url: str) -> str:
    warning = "" if method in SAFE_METHODS else " The server may have acted on it."
    return f"{method} {without_query(url)} was redirected, perhaps to a sign-in page.{warning}"


def without_query(url: str) -> str:
    """Agents read errors, and a query may hold a token."""
    return url.partition("#")[0].partition("?")[0]


def _is_host_of(url: str, host: str) -> bool:
    return urlsplit(f"//{host}").hostname == urlsplit(url).hostname


def _with_params(url: str, params: Mapping[str, Any]) -> str:
    """Replace the query's values of these names, and leave the rest as it is written."""
    address, _, query = url.partition("#")[0].partition("?")
    parts = [part for part in query.split("&") if part and unquote_plus(part.partition("=")[0]) not in params]
    for name, given in params.items():
        for value in given if isinstance(given, list | tuple | set) else [given]:
            if value is not None:
                plain = page_values.pack(value, f'The parameter "{name}"', plain_json=True)
                parts.append(urlencode({name: plain if isinstance(plain, str) else json.dumps(plain)}))
    return f"{address}?{'&'.join(parts)}" if parts else address
