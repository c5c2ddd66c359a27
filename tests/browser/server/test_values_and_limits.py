"""Values that JSON or the FFI could damage, and the limits in docs/limits.md."""

import json

import pytest

from support.visit import Scenarios

scenarios = Scenarios(__file__)


MIB = 1024 * 1024


def test_awkward_values_arrive_unchanged_in_both_directions(app):
    assert app.call(scenarios.echoAwkwardValues) == [True] * 10


def test_what_is_not_json_gets_an_answer_and_the_server_goes_on(app):
    replies = app.call(scenarios.sendWhatIsNotJson)
    assert [reply["error"]["code"] for reply in replies[:-1]] == [-32603, -32603, -32600, -32602, -32601]
    assert "circular" in replies[-1]["result"]["content"][0]["text"]


def test_a_reference_that_loops_gets_an_error(awake):
    text = awake.call(scenarios.callWithLoopingSchema)
    assert text == 'The schema for the arguments of "loop" is unusable: its references form a loop. fine'


@pytest.mark.parametrize(
    ("fits", "too_much", "number"),
    [
        ({"text": "x", "times": 31 * MIB}, {"text": "é", "times": 16 * MIB}, "32 MiB"),
        ({"levels": 124}, {"levels": 129}, "128 levels"),
        ({"levels": 1}, {"levels": 1000}, "128 levels"),
    ],
)
def test_size_and_depth_are_limited_in_either_direction(awake, fits, too_much, number):
    fitted, *refusals = awake.call(scenarios.sendAndReturn, fits, too_much)
    assert fitted == "take"
    assert [number in refusal for refusal in refusals] == [True] * 3


def test_ten_thousand_tools_and_no_more(awake):
    assert awake.call(scenarios.registerTooManyTools) == [
        'RangeError: "more" passes the limit of 10000 tools.',
        10000,
        "t0",
    ]


def test_calls_in_flight_are_limited_and_a_cancelled_one_does_not_count(awake):
    refusal, freed = awake.call(scenarios.makeTooManyCalls)
    assert (refusal, freed) == ("1000 calls are in flight, which is the limit.", "quick")


def test_the_queue_is_bounded_while_python_starts(visit):
    visit.open(attributes="data-webmcp-boot=host")
    assert (
        visit.run("""
        const client = wire();
        for (let id = 0; id < 1000; id++) client.send({ jsonrpc: "2.0", id, method: "ping" });
        return (await client.request("ping")).error.message;
    """)
        == "More than 1000 requests wait for Python to start."
    )


def test_long_strings_arrive_unchanged_and_are_still_checked(awake):
    results = json.loads(awake.call(scenarios.returnLongStrings))
    assert [block["text"] for block in results["blocks"]["content"]] == ["LONG", "1-2-3-4:0"]
    assert results["reads"] == 1
    for caller in ("string", "page", "custom"):
        assert results[caller]["content"] == [{"type": "text", "text": "LONG"}]
        assert results[caller]["structuredContent"] == {"result": "LONG"}
    assert results["structured"]["structuredContent"] == {"a": "LONG"}
    assert "content[0] needs a string as mimeType" in results["invalid"]["content"][0]["text"]
    assert results["checked"]["content"][0]["text"].startswith('Invalid result from "checked"')
