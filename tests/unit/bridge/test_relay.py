"""Requests from a runtime that does not check them itself."""

import asyncio
from types import SimpleNamespace

import mcp_types as types
import pytest

from pywebmcp.devtools.bridge.relay import Relay
from pywebmcp.devtools.client.messages import RequestFailed

URL_ELICITATION = {"mode": "url", "url": "https://example.com/pay", "message": "Pay"}


def relayed(version, method, params):
    """Return the parameters that the client receives when the page sends a request during a call."""
    sent = []

    async def send_request(request, result_type):
        sent.append(request.params.model_dump(by_alias=True, exclude_none=True))
        return result_type(action="cancel")

    capabilities = types.ClientCapabilities.model_validate({"elicitation": {"url": {}}, "sampling": {}})
    session = SimpleNamespace(client_capabilities=capabilities, send_request=send_request)
    ctx = SimpleNamespace(session=session, protocol_version=version, method="tools/call", params={})
    relay = Relay(announces_tools=True)
    relay.update_client(ctx)
    result = asyncio.run(relay.run_request(ctx, lambda *_: relay.handle_request(method, params)))
    (received,) = sent or [each["params"] for each in result["inputRequests"].values()]
    return received


def test_url_elicitation_has_an_id_only_for_a_legacy_client():
    assert relayed("2025-11-25", "elicitation/create", URL_ELICITATION)["elicitationId"]
    assert relayed("2026-07-28", "elicitation/create", URL_ELICITATION) == URL_ELICITATION


@pytest.mark.parametrize("version", ["2025-11-25", "2026-07-28"])
def test_sampling_with_tools_is_refused_without_the_capability(version):
    with pytest.raises(RequestFailed, match=r"sampling\.tools"):
        relayed(version, "sampling/createMessage", {"messages": [], "maxTokens": 1, "tools": []})
