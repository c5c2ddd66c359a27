"""The state machine of the tools files, by itself."""

import pytest

from pywebmcp.tool_host.file_states import NOT_BEGUN, FileStates


def failure(url, kind):
    return {"url": url, "kind": kind, "summary": kind, "detail": kind}


@pytest.fixture
def states():
    """One file for each outcome, named after it."""
    states = FileStates()
    states.queue(["fine", "download", "waiting", "error", "refused", "overdue"], retry=[])
    outcomes = {"fine": "done", "error": "failed", "refused": "done", "overdue": "overdue"}
    while url := states.take_next():
        if url in outcomes:
            states.move(url, "running")
        states.move(url, outcomes.get(url, "failed"), None if url == "fine" else failure(url, url))
    return states


@pytest.mark.parametrize(
    ("retry", "expected"),
    [
        ([], ["new"]),
        (NOT_BEGUN, ["download", "waiting", "new"]),
        (["error", "refused", "overdue"], ["error", "new"]),
    ],
)
def test_only_new_files_and_failed_ones_are_queued_in_their_order(states, retry, expected):
    states.queue(["new", *states.states], retry)
    assert list(iter(states.take_next, None)) == expected


def test_a_file_is_unfinished_until_its_code_has_ended(states):
    assert states.unfinished() == ["download", "waiting", "overdue"]
    assert states.unfinished(before="waiting") == ["download"]


def test_nothing_waits_for_an_overdue_file(states):
    assert states.running_url is None
    states.move("overdue", "done")
    assert "overdue" not in [each["url"] for each in states.failures]


def test_a_failure_stands_until_the_next_outcome(states):
    states.queue([], ["download"])
    states.move(states.take_next(), "running")
    assert (states.running_url, states.failures[0]["url"]) == ("download", "download")
    states.move("download", "done")
    assert (states.running_url, states.failures[0]["url"]) == (None, "waiting")


@pytest.mark.parametrize("url", ["fine", "overdue"])
def test_a_file_that_ran_or_still_runs_cannot_run_again(states, url):
    with pytest.raises(RuntimeError, match="cannot go from"):
        states.move(url, "queued")
