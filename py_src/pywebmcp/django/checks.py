"""What `manage.py check` reports about a site's set-up."""

import base64
import json
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.contrib.staticfiles import finders
from django.core import checks

from ..backend.records import is_backend_module
from ..backend.static_files import ENTRY, runtime_paths

TOKEN_HEADER_BYTES = 69
"""An origin-trial token has a version, a signature and a length before its JSON."""


def check_static_files(**_: Any) -> list[checks.CheckMessage]:
    return [checks.Error(text, hint, id=f"pywebmcp.{code}") for code, text, hint in _static_file_errors()]


def _static_file_errors() -> Iterator[tuple[str, str, str]]:
    if not apps.is_installed("django.contrib.staticfiles"):
        yield "E001", "Nothing serves webmcp.js.", 'Add "django.contrib.staticfiles" to INSTALLED_APPS.'
        return
    script = finders.find(f"webmcp/{ENTRY}")
    if not script:
        hint = 'Add "django.contrib.staticfiles.finders.AppDirectoriesFinder" to STATICFILES_FINDERS.'
        yield "E002", f"staticfiles does not find webmcp/{ENTRY}.", hint
    elif not runtime_paths()[ENTRY].samefile(script):
        hint = "{% webmcp %} needs no build. Delete that folder, or rename it if your own tag uses it."
        yield "E003", f"{Path(script).parent} hides the files of pywebmcp.django.", hint
    for finder in finders.get_finders():
        for name, storage in finder.list([]):
            if name.endswith(".py") and is_backend_module(Path(storage.path(name)).read_bytes()):
                text = f"{storage.path(name)} declares backend tools, and any visitor could download it."
                yield "E004", text, "Move it out of the static files."


def check_origin_trial(**_: Any) -> list[checks.CheckMessage]:
    if not (token := getattr(settings, "WEBMCP_ORIGIN_TRIAL", None)):
        return []
    try:
        if json.loads(base64.b64decode(token)[TOKEN_HEADER_BYTES:])["expiry"] > time.time():
            return []
        problem = "has expired"
    except (ValueError, TypeError, KeyError):
        problem = "is not an origin-trial token"
    hint = "Ordinary Chrome has no WebMCP without one. Get it at https://developer.chrome.com/origintrials."
    return [checks.Warning(f"WEBMCP_ORIGIN_TRIAL {problem}.", hint, id="pywebmcp.W001")]
