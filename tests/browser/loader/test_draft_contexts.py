"""The two contexts that stand in for a browser with the draft's interface agree with each other."""

import pytest

from support.visit import Scenarios


@pytest.mark.parametrize(
    ("browser_visit", "lib"), [("visit", "w3c-polyfill"), ("native_visit", "draft-tool")]
)
def test_a_draft_context_has_tool_objects_json_results_and_named_errors(request, browser, browser_visit, lib):
    visit = request.getfixturevalue(browser_visit).open(libs=[lib], tag="")
    assert visit.call(Scenarios(__file__).observe) == {
        "members": {"own": [], "hasWindow": False, "isOurs": True, "absent": [None, None, None]},
        "text": '"text"',
        "nothing": "OperationError",
        "throwing": "OperationError",
        "copied": "TypeError",
        "unregistered": "NotFoundError",
    }
