import asyncio
import functools
from concurrent.futures import ThreadPoolExecutor

import pytest

from pywebmcp.host.bridge.rounds import Rounds
from pywebmcp.host.client import RequestFailed

CALL = {"name": "t", "arguments": {"a": 1}}


def in_a_loop(test):
    """In a thread, because Playwright may own this one's event loop."""

    @functools.wraps(test)
    def run(**fixtures):
        with ThreadPoolExecutor() as pool:
            pool.submit(asyncio.run, test(**fixtures)).result()

    return run


class Page:
    """A call that asks `count` questions at once, and gives their answers."""

    def __init__(self, rounds, count=1):
        self.rounds, self.count, self.starts = rounds, count, 0
        self.cancelled = asyncio.Event()

    async def start(self, flight):
        self.starts += 1
        try:
            return {
                "answers": await asyncio.gather(
                    *(self.rounds.ask("roots/list", {}) for _ in range(self.count))
                )
            }
        except asyncio.CancelledError:
            self.cancelled.set()
            raise

    async def call(self, asked=None, answers=None, **changes):
        params = {
            **CALL,
            "requestState": asked and asked["requestState"],
            "inputResponses": answers,
            **changes,
        }
        return await self.rounds.run("tools/call", params, "a round", self.start)


@in_a_loop
async def test_a_missing_answer_is_asked_for_again_and_the_call_starts_once():
    page = Page(Rounds(), count=2)
    asked = await page.call()
    first, second = asked["inputRequests"]
    again = await page.call(asked, {first: {"n": 1}, "extra": {}})
    assert list(again["inputRequests"]) == [second]
    assert await page.call(again, {second: {"n": 2}}) == {"answers": [{"n": 1}, {"n": 2}]}
    assert page.starts == 1


@pytest.mark.parametrize("change", [{"requestState": "forged"}, {"name": "other"}, {"arguments": {"a": 2}}])
@in_a_loop
async def test_a_state_is_good_once_and_for_its_own_request(change):
    page = Page(Rounds())
    asked = await page.call()
    answers = {key: {} for key in asked["inputRequests"]}
    with pytest.raises(RequestFailed, match="requestState"):
        await page.call(asked, answers, **change)
    assert await page.call(asked, answers) == {"answers": [{}]}
    with pytest.raises(RequestFailed, match="requestState"):
        await page.call(asked, answers)


@in_a_loop
async def test_a_client_that_never_returns_has_its_call_cancelled():
    page = Page(Rounds(patience=0))
    asked = await page.call()
    await page.cancelled.wait()
    with pytest.raises(RequestFailed, match="expired"):
        await page.call(asked)


@in_a_loop
async def test_a_question_outlives_the_call_that_happened_to_carry_it():
    rounds, may_ask, may_end = Rounds(), asyncio.Event(), asyncio.Event()

    async def asker(flight):
        await may_ask.wait()
        return await rounds.ask("roots/list", {})

    async def bystander(flight):
        may_ask.set()
        await may_end.wait()
        return {"done": True}

    first = asyncio.create_task(rounds.run("tools/call", CALL, "first", asker))
    await asyncio.sleep(0)
    carried = await rounds.run("tools/call", CALL, "second", bystander)
    may_end.set()
    await asyncio.sleep(0)
    state = {"requestState": carried["requestState"]}
    assert await rounds.run("tools/call", {**CALL, **state}, "second", bystander) == {"done": True}
    assert (await first)["inputRequests"] == carried["inputRequests"]


@in_a_loop
async def test_a_question_outside_any_call_is_refused():
    with pytest.raises(RequestFailed, match="only while it waits"):
        await Rounds().ask("elicitation/create", {})
