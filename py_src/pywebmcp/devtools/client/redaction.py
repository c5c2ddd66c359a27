"""Hides the parts of an address that may hold a secret, before a model or a log gets it."""

import re

_ADDRESS = re.compile(r"""\b(?:https?|wss?|file)://\S+?(?=["'),.:]*(?:\s|$))""", re.IGNORECASE)
_CREDENTIALS = re.compile(r"^(\w+://)[^/]*@")
_PATH_PARAMETERS = re.compile(r";[^/]+")
_ROUTE = re.compile(r"(!?/[^?&=;#]*)(\?.*)?", re.DOTALL)


def redact_url(url: str) -> str:
    """Drops the credentials, and puts … for the query, path parameters and a fragment that is no route."""
    rest, _, fragment = url.partition("#")
    path, _, query = rest.partition("?")
    shown = _PATH_PARAMETERS.sub(";…", _CREDENTIALS.sub(r"\1", path)) + ("?…" if query else "")
    if route := _ROUTE.fullmatch(fragment):
        return f"{shown}#{route[1]}{'?…' if route[2] else ''}"
    return f"{shown}#…" if fragment else shown


def redact_urls_in(text: str) -> str:
    """For text that others wrote, such as an error of Playwright's."""
    return _ADDRESS.sub(lambda found: redact_url(found[0]), text)
