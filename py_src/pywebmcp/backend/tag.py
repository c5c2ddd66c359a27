"""Writes the script tag, for every framework's tag helper."""

import hashlib
import html
import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ..core.errors import AuthorError
from ..core.options import ATTRIBUTES, split_list
from .records import is_backend_module, records_for
from .static_files import ENTRY, runtime_paths


def script_tag(
    arguments: Mapping[str, Any],
    runtime_url: Callable[[str], str],
    find_static: Callable[[str], tuple[str, Path | None]],
) -> str:
    """Return the tag's HTML.

    Args:
        arguments: `nonce`, and the attributes by their Python names, such as `origin_trial`. `None` leaves
            one out, except that `user=None` is a visitor who has not signed in.
        runtime_url: Gives the address of a file from its path in the runtime.
        find_static: Gives the address of one of the site's static files, and its place on disk, if any.
    """
    values = {name.replace("_", "-"): value for name, value in arguments.items()}
    nonce = values.pop("nonce", None)
    if unknown := values.keys() - ATTRIBUTES:
        known = ", ".join(ATTRIBUTES).replace("-", "_")
        raise AuthorError(f"The webmcp tag has no argument {min(unknown)}. It takes nonce, {known}.")
    if "user" in values:
        values["user"] = _opaque(values["user"])
    if python := values.get("python"):
        names = split_list(python) if isinstance(python, str) else python
        found = [find_static(str(name)) for name in names]
        values["python"] = [url.replace(",", "%2C") for url, _ in found]
        contents = {path: _read_tools_file(path) for _, path in found if path}
        values["records"] = records_for(contents, bool(values.get("index"))) if contents else None
    source = runtime_url(ENTRY)
    values["files"] = _renamed_files(source, runtime_url) or None
    attributes = {"src": source, "nonce": nonce} | {
        f"data-webmcp-{key}": each for key, each in values.items()
    }
    written = (f"{name}={_quote(value)}" for name, value in attributes.items() if value is not None)
    return f"<script {' '.join(written)}></script>"


def _opaque(user: object) -> str | None:
    """No secret goes into this, because browsers keep a user's data under it."""
    if user is None:
        return "anonymous"
    # A template gives an empty text for a variable that it does not know, and so the same for every user.
    return hashlib.sha256(f"pywebmcp user {user}".encode()).hexdigest()[:32] if str(user) else None


def _read_tools_file(path: Path) -> bytes:
    content = path.read_bytes()
    if is_backend_module(content):
        raise AuthorError(
            f"{path} declares backend tools, but python= names files that every visitor downloads. "
            "Move it out of the static files, and leave it out of the tag."
        )
    return content


def _renamed_files(source: str, runtime_url: Callable[[str], str]) -> dict[str, str]:
    """Return the addresses that do not follow from the script's, as loader/addresses.js reads them."""
    root = source.partition("?")[0].rpartition("/")[0]
    renamed = {}
    for path in runtime_paths():
        is_for_pages = path.startswith("runtime/") and not path.endswith((".txt", ".whl"))
        if is_for_pages and (url := runtime_url(path)) != f"{root}/{path}":
            folder = path.split("/")[1]
            renamed[folder[:6]] = url.removeprefix(f"{root}/runtime/{folder}/")
    return renamed


def _quote(value: object) -> str:
    if isinstance(value, list | tuple):
        value = ",".join(map(str, value))
    elif isinstance(value, bool | dict):
        value = json.dumps(value, separators=(",", ":"))
    text = html.escape(str(value), quote=False)
    # JSON is much shorter between single quotes.
    return "'" + text.replace("'", "&#39;") + "'" if '"' in text else f'"{text}"'
