"""Calls one of the app's routes as a tool, through the whole app and with the visitor's credentials."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import quote, urlencode

from fastapi import FastAPI, Request
from fastapi.routing import APIRoute, RouteContext, iter_route_contexts
from starlette.routing import Match
from starlette.types import Scope

from ..authoring import content, decorators, docstrings, results, schemas
from ..backend.tools import ToolOptions
from ..core.call import Json
from ..core.errors import AuthorError, InvalidArguments
from .exchange import Reply, exchange
from .route_schema import read_operation

# What the server, or the app in which this one is mounted, knows of the visitor.
_SCOPE_KEYS = {"type", "asgi", "http_version", "scheme", "server", "client", "root_path", "app_root_path"}
_SCOPE_KEYS |= {"router", "user", "auth", "session"}
# These describe the MCP message, or the form of its answer.
_OWN_HEADERS = (b"content-", b"transfer-encoding", b"accept-encoding", b"mcp-", b"if-", b"range")
_HINTS = {"GET": {"readOnlyHint": True}, "PUT": {"idempotentHint": True}, "DELETE": {"idempotentHint": True}}
_PLAIN = results.ToolOutput("The route", Any, None)


class RouteTool:
    def __init__(self, app: FastAPI, endpoint: Callable[..., Any], choice: str | None) -> None:
        """`choice`, such as "POST /items", picks one of the endpoint's routes."""
        self._route, self._method = _find(app, endpoint, choice)
        self._label = f"{self._method} {self._route.path}"
        self._operation = read_operation(self._label, self._route, self._method)

    def descriptor(self, name: str | None, options: ToolOptions) -> Json:
        text, parameter_texts = docstrings.parse(self._route.description)
        for key, schema in self._operation.schema["properties"].items():
            if key in parameter_texts:
                schema.setdefault("description", parameter_texts[key])
        hints = _HINTS.get(self._method, {}) | (decorators.annotations_json(options.get("annotations")) or {})
        # There is no outputSchema, because a route may answer with any `Response` instead of its model.
        return content.without_none(
            name=name or self._route.operation_id or self._route.name,
            title=options.get("title"),
            description=options.get("description") or text or self._route.summary or self._label,
            inputSchema=self._operation.schema,
            annotations=hints or None,
        )

    async def call(self, request: Request, arguments: Json) -> Json:
        parts = self._sort(arguments)
        media_type, body = self._body(parts)
        headers = [pair for pair in request.headers.raw if not pair[0].startswith(_OWN_HEADERS)]
        if media_type:
            headers += [(b"content-type", media_type.encode()), (b"content-length", b"%d" % len(body))]
        scope = {key: value for key, value in request.scope.items() if key in _SCOPE_KEYS} | {
            "method": self._method,
            "query_string": urlencode(list(_pairs(parts["query"]))).encode(),
            "headers": headers,
            "state": dict(request.scope.get("state", {})),
        }
        self._set_path(scope, {name: _text(value) for name, value in parts["path"].items()}, request.app)
        return self._result(await exchange(request.app, request, scope, body))

    def _sort(self, arguments: Json) -> dict[str, Json]:
        """Return the arguments by their place in the request. The route itself checks their values."""
        places = self._operation.places
        if unknown := arguments.keys() - places.keys():
            raise InvalidArguments(
                f"Unknown argument '{min(unknown)}'. There are: {', '.join(places) or 'none'}."
            )
        parts: dict[str, Json] = {"path": {}, "query": {}, "field": {}, "body": {}}
        for name, place in places.items():
            value = arguments.get(name)
            if place == "path" and value is None:
                raise InvalidArguments(f"The argument '{name}' is required.")
            # Some clients send every object or list as JSON text.
            if isinstance(value, str) and not schemas.allows_string(
                self._operation.schema["properties"][name]
            ):
                with suppress(ValueError):
                    value = decoded if isinstance(decoded := json.loads(value), dict | list) else value
            if name in arguments:
                parts[place][name] = value
        return parts

    def _body(self, parts: dict[str, Json]) -> tuple[str | None, bytes]:
        media_type = self._operation.media_type
        if not media_type or not (parts["body"] or "field" in self._operation.places.values()):
            return None, b""
        value = next(iter(parts["body"].values()), parts["field"])
        if "form" not in media_type:
            return media_type, (json.dumps(value) if "json" in media_type else _text(value)).encode()
        if not isinstance(value, dict):
            raise InvalidArguments("The body must be an object that holds the form's fields.")
        return "application/x-www-form-urlencoded", urlencode(list(_pairs(value))).encode()

    def _set_path(self, scope: Scope, values: dict[str, str], app: FastAPI) -> None:
        """Routing sees a decoded path, so no encoding keeps a value in its place: check where it leads."""
        path = str(self._route.path_format).format_map(values)
        scope["path"] = scope.get("root_path", "") + path
        scope["raw_path"] = quote(scope["path"]).encode()
        routes = iter_route_contexts(app.routes)
        first = next((route for route in routes if route.matches(dict(scope))[0] is Match.FULL), None)
        match = self._route.path_regex.fullmatch(path)
        is_same = first and (first.original_route, first.path) == (
            self._route.original_route,
            self._route.path,
        )
        if not (is_same and match and match.groupdict() == values) or {".", ".."} & set(path.split("/")):
            raise InvalidArguments(f"The path {path!r} does not lead to {self._label}. Give other values.")

    def _result(self, reply: Reply) -> Json:
        # A form's route redirects when it has done its work, but so does one that wants a sign-in.
        if reply.status in (302, 303) and self._method != "GET":
            text = (
                f"HTTP {reply.status}: redirected to {reply.headers.get('location')}. The outcome is on that "
                "page, which may show an error or ask to sign in."
            )
            return {"content": [{"type": "text", "text": text}]}
        if reply.status >= 300:
            raise reply.refusal()
        kind, body = reply.media_type.partition("/")[0], bytes(reply.body)
        if reply.is_json:
            data = json.loads(body)
            structured = data if isinstance(data, dict) else {"result": data}
            return _PLAIN.result(data) | ({} if data is None else {"structuredContent": structured})
        if media := {"image": content.Image, "audio": content.Audio}.get(kind):
            return _PLAIN.result(media(data=body, format=reply.media_type))
        try:
            return _PLAIN.result(body.decode() or None)
        except UnicodeDecodeError:
            return _PLAIN.result(
                content.EmbeddedResource(f"route:{quote(self._label)}", body, reply.media_type)
            )


def _find(app: FastAPI, endpoint: Callable[..., Any], choice: str | None) -> tuple[RouteContext, str]:
    found = {
        f"{method} {route.path}": (route, method)
        for route in iter_route_contexts(app.routes)
        if route.endpoint == endpoint and isinstance(route.original_route, APIRoute)
        for method in (route.methods or set()) - {"HEAD", "OPTIONS"}
    }
    name = getattr(endpoint, "__name__", endpoint)
    if not found:
        raise AuthorError(
            f"{name} is not one of the app's routes. "
            "Declare its route and include its router before init_app(app), or before add_route."
        )
    choice = choice or (min(found) if len(found) == 1 else "")
    if choice not in found:
        raise AuthorError(f"Say which route of {name} is the tool: pass route= one of {sorted(found)}.")
    return found[choice]


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _pairs(values: Json) -> Iterator[tuple[str, str]]:
    for name, value in values.items():
        for item in value if isinstance(value, list) else [value]:
            if item is not None:
                yield name, _text(item)
