import asyncio
import functools
from concurrent.futures import ThreadPoolExecutor

import pytest

from pywebmcp.core.errors import ProtocolError
from pywebmcp.devtools.bridge.pending_calls import PendingCalls
from pywebmcp.devtools.client.messages import RequestFailed

CALL = {"name": "t", "arguments": {"a": 1}}


def in_a_loop(test):
    """In a thread, because Playwright may own this one's event loop."""

    @functools.wraps(test)
    def run(**fixtures):
        with ThreadPoolExecutor() as pool:
            pool.submit(asyncio.run, test(**fixtures)).result()

    return run


class Page:
    """A call that sends `count` requests to the client at once, and returns their results."""

    def __init__(self, calls, count=1):
        self.calls, self.count, self.starts = calls, count, 0
        self.cancelled = asyncio.Event()

    async def start(self, call):
        self.starts += 1
        try:
            return {
                "answers": await asyncio.gather(
                    *(self.calls.request_input("roots/list", {}) for _ in range(self.count))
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
        return await self.calls.run("tools/call", params, "a request", self.start)


@in_a_loop
async def test_a_missing_answer_is_asked_for_again_and_the_call_starts_once():
    page = Page(PendingCalls(), count=2)
    asked = await page.call()
    first, second = asked["inputRequests"]
    again = await page.call(asked, {first: {"roots": [1]}, "extra": {}})
    assert list(again["inputRequests"]) == [second]
    assert await page.call(again, {second: {"roots": [2]}}) == {"answers": [{"roots": [1]}, {"roots": [2]}]}
    assert page.starts == 1


@pytest.mark.parametrize("change", [{"requestState": "forged"}, {"name": "other"}, {"arguments": {"a": 2}}])
@in_a_loop
async def test_a_state_is_good_once_and_for_its_own_request(change):
    page = Page(PendingCalls())
    asked = await page.call()
    answers = {key: {"roots": []} for key in asked["inputRequests"]}
    with pytest.raises(ProtocolError, match="requestState"):
        await page.call(asked, answers, **change)
    with pytest.raises(ProtocolError, match="is not a result of roots/list"):
        await page.call(asked, {key: {"action": "accept"} for key in answers})
    assert await page.call(asked, answers) == {"answers": [{"roots": []}]}
    with pytest.raises(ProtocolError, match="requestState"):
        await page.call(asked, answers)


@in_a_loop
async def test_a_client_that_never_returns_has_its_call_cancelled():
    page = Page(
        PendingCalls(later=lambda seconds, expire: asyncio.get_running_loop().call_soon(expire).cancel)
    )
    asked = await page.call()
    await page.cancelled.wait()
    with pytest.raises(ProtocolError, match="expired"):
        await page.call(asked)


@in_a_loop
async def test_an_input_request_outlives_the_call_that_delivered_it():
    calls, may_ask, may_end = PendingCalls(), asyncio.Event(), asyncio.Event()

    async def asker(call):
        await may_ask.wait()
        return await calls.request_input("roots/list", {})

    async def bystander(call):
        may_ask.set()
        await may_end.wait()
        return {"done": True}

    first = asyncio.create_task(calls.run("tools/call", CALL, "first", asker))
    await asyncio.sleep(0)
    carried = await calls.run("tools/call", CALL, "second", bystander)
    may_end.set()
    await asyncio.sleep(0)
    state = {"requestState": carried["requestState"]}
    assert await calls.run("tools/call", {**CALL, **state}, "second", bystander) == {"done": True}
    assert (await first)["inputRequests"] == carried["inputRequests"]


@in_a_loop
async def test_an_input_request_outside_any_call_is_refused():
    with pytest.raises(RequestFailed, match="only while it waits"):
        await PendingCalls().request_input("elicitation/create", {})
