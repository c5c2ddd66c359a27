from support.endpoint import ELICITATION, MODERN, Endpoint


def test_a_response_in_the_first_request_saves_the_retry():
    reply = Endpoint(MODERN).request("tools/call", name="ask", inputResponses={"who": {"action": "accept"}})
    assert reply["result"]["structuredContent"] == {"action": "accept"}


def test_a_retry_without_the_response_is_asked_again_under_a_new_state():
    endpoint = Endpoint(MODERN)
    first = endpoint.request("tools/call", name="ask")["result"]
    second = endpoint.request("tools/call", name="ask", requestState=first["requestState"])["result"]
    assert list(second["inputRequests"]) == ["who"]
    assert second["requestState"] != first["requestState"]
    assert endpoint.runs == 1


def test_a_call_that_ends_while_suspended_keeps_its_result_for_the_retry():
    endpoint, calls, responses = Endpoint(MODERN), [], []

    def execute(call):
        calls.append(call)
        call.caller.send_request("elicitation/create", ELICITATION, responses.append)

    endpoint.add_tool("impatient", execute)
    state = endpoint.request("tools/call", name="impatient")["result"]["requestState"]
    calls[0].finish("gave up")
    assert list(map(str, responses)) == ["elicitation/create was cancelled."]
    result = endpoint.request("tools/call", name="impatient", requestState=state)["result"]
    assert result["content"][0]["text"] == "gave up"
