"""Calls an ASGI app within the visitor's request, and reads its response as a tool's outcome."""

import json
import logging
from dataclasses import dataclass, field

import anyio
from fastapi import Request
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Scope

from ..authoring.errors import ToolError
from ..core.limits import MAX_MESSAGE_BYTES

COOKIES, TASKS = "pywebmcp.cookies", "pywebmcp.tasks"
"""The scope's keys for the `Set-Cookie` values and background tasks that the endpoint's response takes on."""
_log = logging.getLogger("pywebmcp")


@dataclass
class Reply:
    status: int = 0
    headers: Headers = field(default_factory=Headers)
    body: bytearray = field(default_factory=bytearray)

    @property
    def media_type(self) -> str:
        return self.headers.get("content-type", "").partition(";")[0].strip()

    @property
    def is_json(self) -> bool:
        return bool(self.body) and self.media_type.endswith(("/json", "+json"))

    def refusal(self) -> ToolError:
        """Return what the app's exception handler told the visitor, unless that is a whole page."""
        detail = self.body.decode(errors="replace") if self.is_json or self.media_type == "text/plain" else ""
        data = json.loads(detail) if self.is_json else None
        if isinstance(data, dict) and isinstance(data.get("detail"), str):
            detail = data["detail"]
        elif self.status == 422 and isinstance(data, dict) and isinstance(data.get("detail"), list):
            # FastAPI repeats each invalid input, which may be one of the visitor's cookies.
            problems = [
                {key: value for key, value in each.items() if key != "input"}
                if isinstance(each, dict)
                else each
                for each in data["detail"]
            ]
            detail = json.dumps(problems, ensure_ascii=False)
        elif "location" in self.headers:
            detail = f"redirected to {self.headers['location']}"
        return ToolError(f"HTTP {self.status}: {detail}".removesuffix(": "))


async def exchange(app: ASGIApp, request: Request, scope: Scope, body: bytes = b"") -> Reply:
    """Return the response once the app has ended, so that its dependencies have committed or raised."""
    reply = Reply()
    unread: list[Message] = [{"type": "http.request", "body": body}]
    answered = anyio.Event()

    async def receive() -> Message:
        if unread:
            return unread.pop()
        await answered.wait()
        return {"type": "http.disconnect"}

    async def send(message: Message) -> None:
        if message["type"] == "http.response.start":
            reply.status, reply.headers = message["status"], Headers(raw=list(message.get("headers", ())))
        elif message["type"] == "http.response.body":
            reply.body += message.get("body", b"")
            if reply.media_type == "text/event-stream" or len(reply.body) > MAX_MESSAGE_BYTES:
                raise ToolError("The route's answer is a stream of events, or too large for one result.")
            if not message.get("more_body"):
                answered.set()

    try:
        await app(scope, receive, send)
    except Exception:
        if not answered.is_set() or reply.status >= 400:
            raise
        # A failed commit undoes the work and a failed background task does not, but they look the same here.
        _log.exception("A dependency or a background task failed after a tool's work.")
        raise ToolError(
            "The call failed as it was ending. Check whether it took effect before you repeat it."
        ) from None
    request.scope[COOKIES] += reply.headers.getlist("set-cookie")
    return reply
