"""Backend tools, and the script tag, for Flask."""

import asyncio
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any

from flask import Blueprint, Flask, Request, Response, current_app, request, url_for
from markupsafe import Markup
from werkzeug.exceptions import HTTPException
from werkzeug.security import safe_join
from werkzeug.wrappers import Response as BaseResponse

from .backend import endpoint, static_files, tag
from .backend.blocking import BlockingTools, complete
from .core.errors import AuthorError

__all__ = ["Tools"]


class Tools(BlockingTools[Request]):
    """Tools that run in a Flask app, where they can use `flask.request` as a view does."""

    _request_class = Request
    _response_class = BaseResponse

    def init_app(self, app: Flask, path: str = "/mcp") -> None:
        """Serve the tools at `path` and the runtime below it, and give templates `webmcp()`."""
        if not isinstance(app, Flask) or "pywebmcp" in app.blueprints:
            raise AuthorError(
                "init_app takes the app itself, and an app has one set of tools. "
                "Import that set in each blueprint, and give a tool its own allow= where it needs one."
            )
        static_files.runtime_paths()
        blueprint = Blueprint("pywebmcp", __name__)
        blueprint.add_url_rule(path, "endpoint", self._view, methods=["GET", "POST", "DELETE"])
        blueprint.add_url_rule(f"{path.rstrip('/')}/static/<path:path>", "static", _runtime_file)
        blueprint.add_app_template_global(_script_tag, "webmcp")

        # This runs before Flask-WTF's check, whichever was set up first. The endpoint has its own defence.
        @blueprint.url_value_preprocessor
        def exempt_from_csrf_token(*_: object) -> None:
            if exempt := getattr(app.extensions.get("csrf"), "exempt", None):
                exempt(blueprint)

        app.register_blueprint(blueprint)

    def _view(self) -> Response:
        local_only = current_app.debug and not current_app.config["TRUSTED_HOSTS"]
        response = endpoint.refuse(request.method, request.headers, request.host, local_only=local_only)
        if not response:
            # A body of unknown length is cut off there, and then refused.
            limit = endpoint.MAX_BODY_BYTES + 1
            request.max_content_length = min(request.max_content_length or limit, limit)
            response = complete(endpoint.respond(self, request, request.headers, request.get_data()))
        return Response(response.body, response.status, response.headers)

    def _run_async(self, function: Callable[[], Coroutine[Any, Any, Any]]) -> Any:
        return asyncio.run(function())

    def _refusal(self, error: Exception) -> str | None:
        if not isinstance(error, HTTPException):
            return None
        if error.code is None:  # `abort` was given a response, such as a redirect to the sign-in page.
            return f"Refused with {error.get_response().status}."
        return f"{error.code} {error.name}: {error.description}"


def _runtime_file(path: str) -> Response:
    header = request.headers.get
    status, headers, body = static_files.serve(
        path,
        header("Accept-Encoding", ""),
        header("If-None-Match", ""),
        request.query_string.decode("latin-1"),
    )
    return Response(body, status, headers)


def _script_tag(**arguments: Any) -> Markup:
    # Flask-Talisman puts its nonce on the request.
    defaults = {
        "backend": url_for("pywebmcp.endpoint"),
        "origin_trial": current_app.config.get("WEBMCP_ORIGIN_TRIAL"),
        "nonce": getattr(request, "csp_nonce", None),
    }
    return Markup(tag.script_tag(defaults | arguments, _runtime_url, _find_static))


def _runtime_url(path: str) -> str:
    return static_files.versioned(url_for("pywebmcp.static", path=path))


def _find_static(name: str) -> tuple[str, Path]:
    file = safe_join(current_app.static_folder, name) if current_app.static_folder else None
    if not file or not Path(file).is_file():
        raise AuthorError(f"python= names {name}, which is not in the app's static folder. Put it there.")
    return url_for("static", filename=name), Path(file)
