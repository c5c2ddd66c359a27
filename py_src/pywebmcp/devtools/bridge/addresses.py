"""Normalises the addresses and origins that people type to the form that the browser uses."""

import ipaddress
import os
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import urljoin, urlsplit
from urllib.request import url2pathname

_DEFAULT_PORTS = {"http": 80, "https": 443}
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*://")
_ORIGIN = re.compile(r"https?://([^\s,:]+|\[[^]]+])(:\d+)?")
_FILE_NAME = re.compile(r"[./~\\].*|[A-Za-z]:[/\\].*|[^/:]*\.html?")


def page_url(text: str) -> str:
    """The URL for `text`, which is a URL, a host with no scheme, or a file. Raises `ValueError`."""
    text = text.strip()
    if not _SCHEME.match(text):
        if os.path.isfile(path := os.path.expanduser(text)):
            return Path(path).resolve().as_uri()
        if _FILE_NAME.fullmatch(text):
            raise ValueError(f"There is no file {text!r}. Give an HTML file, or the page's address.")
    return text if text.lower().startswith("file://") else _web_url(text)


def typed_origin(text: str) -> str:
    """The origin of an address as a person typed it. Raises `ValueError`."""
    if "*" in text:
        raise ValueError(f"{text!r} has a wildcard. Name each origin, as in https://shop.example.com.")
    return origin_of(_web_url(text.strip()))


def origin_of(url: str) -> str:
    """The origin of an absolute URL. All files share one, and a URL with no host gives its scheme."""
    parts = urlsplit(url)
    if parts.scheme not in _DEFAULT_PORTS or not parts.hostname:
        return f"{parts.scheme}:"
    host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname.encode("idna").decode()
    port = "" if parts.port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{parts.port}"
    return f"{parts.scheme}://{host}{port}"


def own_origins(url: str) -> set[str]:
    """The origins that count as the page's own: its origin, and the https upgrade of that."""
    origin = origin_of(url)
    is_upgradable = origin.startswith("http://") and urlsplit(origin).port is None
    return {origin, origin.replace("http", "https", 1)} if is_upgradable else {origin}


def resolve(reference: str, base: str) -> str:
    """The absolute URL for an address that an agent gave. Raises `ValueError`."""
    reference = reference.strip()
    # Python and the browser disagree on the host of an address that has these.
    if reference and not re.search(r"[\\\x00-\x1f\ud800-\udfff]", reference):
        with suppress(ValueError):
            url = urljoin(base, reference)
            if origin_of(url) and "@" not in urlsplit(url).netloc:
                return url
    raise ValueError(f"{reference!r} is not an address. Write it as /orders or https://example.com/orders.")


def is_in_folder_of(file_url: str, page_url: str) -> bool:
    """Whether a file is in the folder of another, or below it."""
    file, page = (Path(url2pathname(urlsplit(url).path)).resolve() for url in (file_url, page_url))
    return urlsplit(file_url).netloc == urlsplit(page_url).netloc and file.is_relative_to(page.parent)


def _web_url(text: str) -> str:
    try:
        url = text if _SCHEME.match(text) else f"{_default_scheme(text)}://{text}"
        if _ORIGIN.fullmatch(origin_of(url)) and not urlsplit(url).netloc.endswith(":"):
            return url
    except ValueError:
        pass
    raise ValueError(
        f"{text!r} is not a web address. Write it as https://example.com/app or http://localhost:8000."
    )


def _default_scheme(address: str) -> str:
    host = urlsplit(f"//{address}").hostname or ""
    try:
        is_local = not ipaddress.ip_address(host).is_global
    except ValueError:
        is_local = "." not in host or host.endswith((".localhost", ".local"))
    return "http" if is_local else "https"
