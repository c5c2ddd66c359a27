"""What clients see of the loader's registrations."""

import json

import pytest

from support.site import TESTS

HINTS = json.loads((TESTS / "cases/hints.json").read_bytes())


def test_the_list_follows_additions_removals_and_replacements(loader):
    first, second, _ = (loader.register(name) for name in "abc")
    loader.change(removed=[first, second], added=[loader.describe("a", title="New")])
    assert [(tool["name"], tool.get("title")) for tool in loader.listed_tools()] == [
        ("c", None),
        ("a", "New"),
    ]


def test_a_batch_gives_one_notification_for_each_kind_that_changed(loader):
    old = loader.register("old")
    loader.connect()
    loader.change([old], [loader.describe("a"), loader.describe("b"), loader.describe("p", "prompt")])
    assert sorted(payload["method"] for payload in loader.posted()) == [
        "notifications/prompts/list_changed",
        "notifications/tools/list_changed",
    ]
    loader.change(removed=[old])
    assert loader.sent == []


def test_a_descriptor_over_a_limit_is_left_out_and_the_rest_of_its_batch_is_not(loader, caplog):
    deep = loader.describe("deep", _meta=json.loads("[" * 129 + "]" * 129))
    loader.change(added=[deep, loader.describe("fine")])
    assert [tool["name"] for tool in loader.listed_tools()] == ["fine"]
    assert 'The tool "deep" is nested deeper' in caplog.text


@pytest.mark.parametrize(
    "request_type", ["call_tool", "execute_tool_for_testing", "execute_tool", "get_prompt"]
)
def test_a_request_stays_bound_to_a_registration_that_was_replaced(loader, request_type):
    kind = "prompt" if request_type == "get_prompt" else "tool"
    old = loader.register("t", kind)
    loader.change(removed=[old], added=[loader.describe("t", kind)])
    loader.request(request_type, old, {})
    loader.environment.advance()
    assert loader.invocation()["registrationId"] == old["id"]


@pytest.mark.parametrize("case", HINTS, ids=lambda case: f"{case['hint']}={case['given']!r}")
def test_hints_are_listed_as_in_the_loader_unless_the_table_says_why_not(loader, case):
    loader.register("t", annotations={case["hint"]: case["given"]})
    assert loader.listed_tools()[0]["annotations"].get(case["hint"]) is case["mcp"]
    assert (case["mcp"] != case["standard"]) == ("whyTheyDiffer" in case)
