"""Checks sampling, elicitation and roots requests, and their results, in every revision."""

from dataclasses import dataclass
from os import urandom
from typing import Any

from ..core.call import Json
from ..core.errors import ClientError, MissingCapability
from .revisions import Revision


@dataclass(frozen=True)
class _Requirements:
    capability: str
    params: dict[str, type]
    result_member: str


_REQUIREMENTS = {
    "sampling/createMessage": _Requirements("sampling", {"messages": list, "maxTokens": int}, "content"),
    "elicitation/create": _Requirements("elicitation", {"message": str}, "action"),
    "roots/list": _Requirements("roots", {}, "roots"),
}


def prepare(method: str, params: Any, capabilities: Json, revision: Revision) -> Json:
    """Return the parameters to send. Raises `ClientError` if they are invalid or the client cannot answer."""
    required = _REQUIREMENTS[method]
    capability = required.capability
    if not isinstance(params, dict):
        raise ClientError(f"The parameters of {method} must be an object.")
    declared = capabilities.get(capability)
    if not isinstance(declared, dict):
        raise MissingCapability(f"The client did not declare the {capability} capability.", {capability: {}})
    if capability == "elicitation":
        mode = str(params.get("mode", "form"))
        # A client that declares no mode supports forms.
        if mode not in (declared or ("form",)):
            message = f"The client did not declare the {capability}.{mode} capability."
            raise MissingCapability(message, {capability: {mode: {}}})
        if revision.elicitation_modes:
            params = {**params, "mode": mode}
        if mode == "url":
            params = _url_elicitation(params, revision)
    if capability == "sampling":
        params = _sampling(params, declared)
    for member, kind in required.params.items():
        if not isinstance(params.get(member), kind):
            raise ClientError(f"{method} needs {member}.")
    return dict(params)


def _url_elicitation(params: Json, revision: Revision) -> Json:
    if not isinstance(params.get("url"), str):
        raise ClientError('elicitation/create needs url when its mode is "url".')
    if revision.modern:
        return {name: value for name, value in params.items() if name != "elicitationId"}
    given = params.get("elicitationId")
    return {**params, "elicitationId": urandom(16).hex() if given is None else str(given)}


def _sampling(params: Json, declared: Json) -> Json:
    params = {name: value for name, value in params.items() if value is not None}
    if params.keys() & {"tools", "toolChoice"} and not isinstance(declared.get("tools"), dict):
        message = "The client did not declare the sampling.tools capability. Leave out tools and toolChoice."
        raise MissingCapability(message, {"sampling": {"tools": {}}})
    return params


def is_result(method: str, value: Any) -> bool:
    return isinstance(value, dict) and _REQUIREMENTS[method].result_member in value
