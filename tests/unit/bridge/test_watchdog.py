"""What a wait for a page ends in. The limits are zero or out of reach, so nothing depends on speed."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from pywebmcp.devtools.client import messages, watchdog
from pywebmcp.devtools.client.messages import PageError, Timeout

STARTING, IDLE, FROZEN, ANSWERS = "starting", "idle", "frozen", "answers"


@pytest.fixture(autouse=True)
def checks_at_once(monkeypatch):
    monkeypatch.setattr(watchdog, "_CHECK_SECONDS", 0)


def wait(*states, is_limited=True, has_dialog=False, is_asking=False):
    """Waits for a page that is in the next of `states` at each check."""

    async def run():
        remaining, reply = iter(states), asyncio.Future()

        async def ask_if_starting():
            state = next(remaining)
            if state == FROZEN:
                await asyncio.Future()
            if state == ANSWERS:
                reply.set_result(None)
            return state == STARTING

        timeout = Timeout(0, "--timeout", frozen_seconds=0 if FROZEN in states and is_limited else 999)
        stalled_error = (lambda: None) if has_dialog else timeout.frozen_error
        dog = watchdog.Watchdog(timeout, ask_if_starting, stalled_error, lambda: is_asking)
        return await dog.wait(reply, is_limited=is_limited)

    # Playwright's synchronous API may own this thread's event loop.
    with ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, run()).result()


def test_a_silent_page_times_out_unless_the_request_has_no_limit():
    assert not wait(IDLE)
    assert wait(IDLE, IDLE, ANSWERS, is_limited=False)


def test_the_time_that_python_takes_to_start_does_not_count():
    assert wait(STARTING, STARTING, ANSWERS)


def test_the_time_that_the_client_takes_to_answer_the_page_does_not_count():
    assert wait(IDLE, IDLE, ANSWERS, is_asking=True)


@pytest.mark.parametrize("is_limited", [True, False])
def test_a_python_that_never_starts_fails_any_request(monkeypatch, is_limited):
    monkeypatch.setattr(messages, "EXTRA_START_SECONDS", -1)
    with pytest.raises(PageError, match=r"did not finish starting.*raise --timeout"):
        wait(STARTING, is_limited=is_limited)


def test_a_page_that_runs_no_script_is_frozen_unless_it_shows_a_dialog():
    with pytest.raises(PageError, match="has been frozen"):
        wait(FROZEN)
    assert not wait(FROZEN, has_dialog=True)
