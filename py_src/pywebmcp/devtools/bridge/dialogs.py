"""Decides how a page's dialog is answered, asking the user through the client if it can."""

import json
from dataclasses import dataclass

from playwright.async_api import Dialog

from pywebmcp.devtools.client.document import Agent
from pywebmcp.devtools.client.messages import Json, RequestFailed

_MAX_CHARACTERS = 500


@dataclass(frozen=True)
class Answer:
    is_accepted: bool
    description: str
    """Ends a sentence of the report. It omits what the user typed, which may be a secret."""
    text: str | None = None


def quote(text: str) -> str:
    """A page's text, bounded and quoted so that it cannot pass for the bridge's own."""
    bounded = text[:_MAX_CHARACTERS] + ("..." if len(text) > _MAX_CHARACTERS else "")
    return json.dumps(bounded.encode(errors="replace").decode(), ensure_ascii=False)


async def ask_user(agent: Agent, dialog: Dialog, origin: str) -> Answer | None:
    """The user's answer to a `confirm` or a `prompt`, or None if the client cannot ask them."""
    modes = agent.capabilities.get("elicitation")
    # An empty capability means forms.
    if dialog.type not in ("confirm", "prompt") or modes is None or (modes and "form" not in modes):
        return None
    field: Json = {"type": "string", "title": "Answer"}
    if dialog.default_value:
        field["default"] = dialog.default_value.encode(errors="replace").decode()
    params = {
        "message": f"The page at {origin} asks: {quote(dialog.message)}",
        "requestedSchema": {
            "type": "object",
            "properties": {"answer": field} if dialog.type == "prompt" else {},
        },
    }
    try:
        result = await agent.handle_request("elicitation/create", params)
    except RequestFailed:
        return None
    match result:
        case {"action": "accept", "content": {"answer": str(text)}}:
            return Answer(True, "The user answered it.", text)
        case {"action": "accept"}:
            return Answer(True, "The user accepted it.", dialog.default_value)
    return Answer(False, "The user dismissed it.")
