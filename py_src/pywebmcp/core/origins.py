"""Normalises the origins that authors write, and checks senders against them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import urlsplit

from .errors import AuthorError

_DEFAULT_PORTS = {"http": 80, "https": 443}
_HOST = re.compile(r"[a-z0-9_.-]+|[0-9a-f:.]+")


def normalise(written: str) -> str:
    """Return the origin as the browser serialises it, or raise `AuthorError`."""
    text = written.strip()
    if text in ("*", "null"):
        return text
    if "://" not in text:
        raise AuthorError(f'"{text}" has no scheme; write it as in "https://example.com"')
    if "*" in text:
        raise AuthorError(f'"{text}" has a wildcard; name each origin')
    try:
        url = urlsplit(text)
        host, port = url.hostname or "", url.port
    except ValueError:
        raise AuthorError(f'"{text}" is not an origin') from None
    if not host.isascii():
        raise AuthorError(f'"{text}" must be written in punycode, as location.origin gives it')
    if not url.scheme or not _HOST.fullmatch(host) or "@" in url.netloc:
        raise AuthorError(f'"{text}" is not an origin')
    if url.path.strip("/") or url.query or url.fragment:
        raise AuthorError(f'"{text}" has a path; only a whole origin can be allowed, so leave it out')
    suffix = "" if port in (None, _DEFAULT_PORTS.get(url.scheme)) else f":{port}"
    return f"{url.scheme}://{f'[{host}]' if ':' in host else host}{suffix}"


@dataclass(frozen=True)
class Allowed:
    """A set of allowed origins, in which `*` allows all."""

    origins: frozenset[str]

    @classmethod
    def of(cls, written: Iterable[str]) -> "Allowed":
        origins = frozenset(map(normalise, written))
        if not origins:
            raise AuthorError("it names no origin")
        return cls(origins)

    def __contains__(self, origin: str) -> bool:
        return "*" in self.origins or origin in self.origins
