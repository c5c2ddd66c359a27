"""Checks a request to the client against what the client declared, whichever way it then travels."""

from typing import Any

from ..core.call import Json
from ..core.errors import ClientError, MissingCapability
from .revisions import Revision

_NEEDS: dict[str, tuple[str, dict[str, type]]] = {
    "sampling/createMessage": ("sampling", {"messages": list, "maxTokens": int}),
    "elicitation/create": ("elicitation", {"message": str}),
    "roots/list": ("roots", {}),
}
_ANSWERS = {"sampling/createMessage": "content", "elicitation/create": "action", "roots/list": "roots"}


def prepare(method: str, params: Any, capabilities: Json, revision: Revision) -> Json:
    """Give the parameters to send, or raise `ClientError`."""
    capability, members = _NEEDS[method]
    if not isinstance(params, dict):
        raise ClientError(f"The parameters of {method} must be an object.")
    declared = capabilities.get(capability)
    lacking: Json | None = None if isinstance(declared, dict) else {}
    if capability == "elicitation":
        mode = str(params.get("mode", "form"))
        # A client that names no mode has forms.
        if isinstance(declared, dict) and mode not in (declared or ("form",)):
            lacking = {mode: {}}
        if revision.elicitation_modes:
            params = {**params, "mode": mode}
    if lacking is not None:
        name = ".".join([capability, *lacking])
        raise MissingCapability(f"The client did not declare the {name} capability.", {capability: lacking})
    for member, kind in members.items():
        if not isinstance(params.get(member), kind):
            raise ClientError(f"{method} needs {member}.")
    return dict(params)


def is_answer(method: str, value: Any) -> bool:
    return isinstance(value, dict) and _ANSWERS[method] in value
