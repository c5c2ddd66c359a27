"""Backend tools for Django."""

from collections.abc import Callable, Coroutine
from contextlib import ExitStack
from typing import Any

from asgiref.sync import async_to_sync
from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.urls import URLPattern, path

from ..backend import endpoint
from ..backend.blocking import BlockingTools, complete
from ..backend.tools import Tool
from ..core.call import Json

__all__ = ["Tools"]


class Tools(BlockingTools[HttpRequest]):
    """Tools that run in a Django site. Serve them with `path("mcp/", tools.urls)`."""

    _request_class = HttpRequest
    _response_class = HttpResponseBase

    @property
    def urls(self) -> tuple[list[URLPattern], str, str]:
        """The endpoint, whose URL is named "pywebmcp:endpoint"."""

        # Under ASGI, Django gives a synchronous view a thread, and `async_to_sync` uses the server's loop.
        def view(request: HttpRequest) -> HttpResponse:
            local_only = settings.DEBUG and "*" in settings.ALLOWED_HOSTS
            response = endpoint.refuse(
                request.method or "", request.headers, request.get_host(), local_only=local_only
            ) or complete(endpoint.respond(self, request, request.headers, request.body))
            return HttpResponse(response.body, status=response.status, headers=response.headers)

        # The endpoint refuses other origins itself, `allow` says who must sign in, and each call is atomic.
        vars(view).update(csrf_exempt=True, login_required=False)
        for alias in settings.DATABASES:
            view = transaction.non_atomic_requests(alias)(view)
        return [path("", view, name="endpoint")], "pywebmcp", "pywebmcp"

    async def _execute(self, tool: Tool, request: HttpRequest, arguments: Json) -> Json:
        aliases = [alias for alias, database in settings.DATABASES.items() if database.get("ATOMIC_REQUESTS")]
        with ExitStack() as transactions:
            for alias in aliases:
                transactions.enter_context(transaction.atomic(alias))
            result = await super()._execute(tool, request, arguments)
            if result.get("isError"):
                for alias in aliases:
                    transaction.set_rollback(True, alias)
            return result

    def _run_async(self, function: Callable[[], Coroutine[Any, Any, Any]]) -> Any:
        return async_to_sync(function)()

    def _refusal(self, error: Exception) -> str | None:
        if isinstance(error, ValidationError):
            if hasattr(error, "error_dict"):
                return " ".join(f"{field}: {' '.join(texts)}" for field, texts in error.message_dict.items())
            return " ".join(error.messages)
        if isinstance(error, PermissionDenied):
            return str(error) or "Permission denied."
        if isinstance(error, Http404):
            # The Http404 that `resolve` raises holds the site's URL patterns.
            return "Not found." if not error.args or isinstance(error.args[0], dict) else str(error)
        return None
