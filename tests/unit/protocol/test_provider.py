"""A provider's messages. tests/unit/server/test_with_provider.py joins one to a server."""

import pytest

from pywebmcp.core.catalogue import Declaration
from pywebmcp.core.errors import AuthorError, ClientError
from pywebmcp.protocol.provider import Provider


class Loader:
    """The other end of a provider that has registered one tool, whose calls stay running."""

    def __init__(self):
        self.sent, self.calls = [], []
        self.provider = Provider(self.sent.append)
        self.tool = Declaration("tool", {"name": "t"}, {"execute": lambda _, call: self.calls.append(call)})
        self.provider.register(self.tool)
        self.registration_id = self.sent.pop()["registrationId"]

    def invoke(self, capabilities=None):
        message = {"type": "invoke", "id": 5, "callback": "execute", "name": "t", "json": "{}"}
        self.provider.receive(
            {**message, "registrationId": self.registration_id, "capabilities": capabilities}
        )
        return self.calls.pop() if self.calls else None


@pytest.fixture
def loader():
    return Loader()


def test_a_call_is_answered_once(loader):
    call = loader.invoke()
    call.finish(1)
    call.finish(2)
    assert loader.sent == [{"type": "result", "id": 5, "json": "1"}]


def test_a_cancelled_call_is_not_answered(loader):
    call = loader.invoke()
    loader.provider.receive({"type": "cancel", "id": 5})
    assert not call.running
    call.finish("late")
    assert loader.sent == []


def test_a_call_to_a_removed_tool_fails(loader):
    loader.provider.unregister(loader.tool)
    loader.provider.unregister(loader.tool)
    loader.invoke()
    assert loader.sent == [
        {"type": "unregister", "registrationId": loader.registration_id},
        {"type": "error", "id": 5, "error": {"name": "ExecutionError", "message": '"t" was removed.'}},
    ]


def test_the_page_gets_no_reports_and_answers_no_requests(loader):
    caller, outcomes = loader.invoke().caller, []
    caller.progress(1)
    caller.log("info", "text")
    caller.send_request("roots/list", {}, outcomes.append)
    assert (loader.sent, [type(outcome) for outcome in outcomes]) == ([], [ClientError])


def test_progress_that_is_not_a_number_raises_in_the_authors_code(loader):
    with pytest.raises(AuthorError, match="Progress must be a number"):
        loader.invoke({}).caller.progress("half")


def test_a_request_that_is_not_json_fails_without_being_sent(loader):
    outcomes = []
    loader.invoke({}).caller.send_request("roots/list", {"a": {1}}, outcomes.append)
    assert (loader.sent, [type(outcome) for outcome in outcomes]) == ([], [ClientError])


def test_a_cancelled_request_to_the_client_ends_once(loader):
    outcomes = []
    cancel = loader.invoke({}).caller.send_request("roots/list", {}, outcomes.append)
    request_id = loader.sent.pop()["id"]
    cancel()
    cancel()
    loader.provider.receive({"type": "result", "id": request_id, "json": "{}"})
    assert loader.sent == [{"type": "cancel", "id": request_id}]
    assert [repr(outcome) for outcome in outcomes] == ["ClientError('roots/list was cancelled.')"]
