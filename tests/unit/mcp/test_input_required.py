import pytest

from support.endpoint import MODERN, Endpoint


def test_a_state_works_once_unchanged_and_for_its_own_request():
    endpoint = Endpoint(MODERN)
    state = endpoint.request("tools/call", name="ask")["result"]["requestState"]

    def resume(state, **more):
        responses = {"who": {"action": "decline"}}
        return endpoint.request(
            "tools/call", name="ask", requestState=state, inputResponses=responses, **more
        )

    assert resume(state + "0")["error"]["code"] == -32602
    assert resume(state, arguments={"other": 1})["error"]["code"] == -32602
    assert resume(state)["result"]["structuredContent"] == {"action": "decline"}
    assert resume(state)["error"]["code"] == -32602
    assert (endpoint.runs, endpoint.timers, endpoint.pipeline.calls) == (1, [], set())


def test_a_client_that_never_comes_back_leaves_nothing():
    endpoint = Endpoint(MODERN)
    state = endpoint.request("tools/call", name="ask")["result"]["requestState"]
    endpoint.wait(599)
    assert len(endpoint.pipeline.calls) == 1
    endpoint.wait(600)
    assert (endpoint.pipeline.calls, endpoint.timers) == (set(), [])
    assert "expired" in endpoint.request("tools/call", name="ask", requestState=state)["error"]["message"]


@pytest.mark.parametrize("responses", [[], {"who": "me"}, {"who": {"roots": []}}])
def test_invalid_responses_do_not_use_up_the_state(responses):
    endpoint = Endpoint(MODERN)
    retry = {
        "name": "ask",
        "requestState": endpoint.request("tools/call", name="ask")["result"]["requestState"],
    }
    error = endpoint.request("tools/call", **retry, inputResponses=responses)["error"]
    assert error["code"] == -32602
    assert "inputResponses" in error["message"]
    result = endpoint.request("tools/call", **retry, inputResponses={"who": {"action": "cancel"}})["result"]
    assert result["structuredContent"] == {"action": "cancel"}
