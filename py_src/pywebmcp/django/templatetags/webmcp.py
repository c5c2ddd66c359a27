"""`{% webmcp %}`: fills in the script tag from the settings, the URLconf and the request."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django import template
from django.conf import settings
from django.contrib.staticfiles import finders
from django.templatetags.static import static
from django.urls import NoReverseMatch, URLResolver, get_resolver, get_urlconf, reverse
from django.utils.safestring import SafeString

from ...backend.tag import script_tag
from ...core.errors import AuthorError

register = template.Library()


@register.simple_tag(takes_context=True)
def webmcp(context: template.Context, **arguments: Any) -> SafeString:
    request = getattr(context, "request", None)
    defaults = {
        "origin_trial": getattr(settings, "WEBMCP_ORIGIN_TRIAL", None),
        # django-csp's, or else Django's own.
        "nonce": getattr(request, "csp_nonce", getattr(request, "_csp_nonce", None)),
    }
    if "backend" not in arguments:
        defaults["backend"] = _backend_url()
    # Reading the user costs a query, and makes the response vary by cookie.
    if arguments.get("python") and "user" not in arguments and request and hasattr(request, "user"):
        defaults["user"] = request.user.pk
    return SafeString(script_tag(defaults | arguments, lambda path: static(f"webmcp/{path}"), _find_static))


def _endpoint_names(resolver: URLResolver, prefix: str = "") -> Iterator[str]:
    """Yield the URL name of each `tools.urls`, which may be inside the namespaces of the site's apps."""
    for namespace, (_, included) in resolver.namespace_dict.items():
        if included.app_name == "pywebmcp":
            yield f"{prefix}{namespace}:endpoint"
        else:
            yield from _endpoint_names(included, f"{prefix}{namespace}:")


def _backend_url() -> str | None:
    names = list(_endpoint_names(get_resolver(get_urlconf())))
    if not names:
        return None
    if len(names) == 1:
        with contextlib.suppress(NoReverseMatch):  # Its path has parameters.
            return reverse(names[0])
    raise AuthorError(
        f"The URLconf has no single address for {' and '.join(names)}. Give the tag backend=URL."
    )


def _find_static(name: str) -> tuple[str, Path | None]:
    path = finders.find(name)
    # A deployment may have only the collected files.
    if not path and settings.DEBUG:
        raise AuthorError(
            f'python="{name}" is not a static file. Put a file of in-page tools at static/{name} in an app. '
            "Backend tools need no python=."
        )
    return static(name), Path(path) if path else None
