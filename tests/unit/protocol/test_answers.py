"""Outcomes as `result` and `error` messages, and back."""

import json

import pytest

from pywebmcp.core import errors
from pywebmcp.protocol.answers import StandardError, to_answer, to_outcome

TOO_DEEP = "[" * 129 + "]" * 129


def round_trip(outcome):
    return to_outcome(json.loads(json.dumps(to_answer(1, outcome))))


@pytest.mark.parametrize("value", [None, False, "", "\ud800", 2**53, {"a": [None]}], ids=ascii)
def test_a_value_arrives_unchanged(value):
    assert repr(round_trip(value)) == repr(value)


@pytest.mark.parametrize(
    "error",
    [
        errors.AuthorError("why"),
        errors.CallerError("why"),
        errors.ClientError("why"),
        errors.ExecutionError("why"),
        errors.InvalidArguments("why"),
        errors.LimitExceeded("why"),
        errors.MissingCapability("why", {"sampling": {}}),
        errors.NotFound("why"),
        errors.ResourceNotFound("app://missing"),
    ],
    ids=repr,
)
def test_an_error_keeps_its_type_message_and_data(error):
    restored = round_trip(error)
    assert (type(restored), str(restored), vars(restored)) == (type(error), str(error), vars(error))


def test_any_other_exception_is_an_execution_error():
    assert repr(round_trip(ZeroDivisionError("why"))) == "ExecutionError('why')"


def test_a_standard_error_has_its_javascript_name():
    assert to_answer(1, StandardError("TypeError", "why"))["error"] == {"name": "TypeError", "message": "why"}


@pytest.mark.parametrize("value", [{1}, float("nan"), json.loads(TOO_DEEP)], ids=["set", "nan", "deep"])
def test_a_value_that_cannot_be_sent_is_still_answered(value):
    answer = to_answer(7, value)
    assert (answer["type"], answer["id"], answer["error"]["name"]) == ("error", 7, "ExecutionError")


def test_a_result_over_a_limit_is_the_callbacks_failure_and_not_the_callers():
    outcome = to_outcome({"type": "result", "id": 1, "json": TOO_DEEP}, "The menu")
    assert repr(outcome) == "ExecutionError('The menu is nested deeper than the limit of 128 levels.')"
