"""The tools of the wrapped context and of frames."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

from pywebmcp.core.errors import AuthorError
from pywebmcp.server.environment import ExternalTool


def external(name, result="", in_this_document=False):
    return ExternalTool(name, in_this_document, lambda: {"name": name}, lambda _, call: call.finish(result))


def settle(action):
    """Run the action in an event loop, and wait for the tasks that it starts."""

    async def run():
        action()
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})

    # Playwright's fixtures leave an event loop running in the main thread.
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, run()).result()


def announce(loader, *tools):
    """Return the names in each list that the server then gives the loader."""
    loader.environment.external_tools = tools
    settle(lambda: loader.send("external_tools_changed"))
    return [[tool["name"] for tool in json.loads(each["json"])] for each in loader.take("external_tools")]


def call(loader, name):
    settle(lambda: loader.client_sends("tools/call", name=name))
    return loader.posted()[-1]["result"]["content"][0]["text"]


def test_the_loader_and_clients_hear_only_of_a_list_that_changed(loader):
    loader.connect()
    assert announce(loader, external("a")) == [["a"]]
    assert announce(loader, external("a")) == []
    assert announce(loader) == [[]]
    assert [payload["method"] for payload in loader.posted()] == ["notifications/tools/list_changed"] * 2


def test_a_call_reaches_the_latest_tool_even_if_it_was_never_announced(loader):
    for version in ("first", "second"):
        loader.environment.external_tools = [external("a", version)]
        assert call(loader, "a") == version


def test_the_loaders_tool_wins_and_only_a_frames_clash_is_reported_once(loader, caplog):
    loader.register("a")
    loader.register("copied")
    tools = external("a"), external("copied", in_this_document=True), external("b")
    assert announce(loader, *tools) == [["b"]]
    announce(loader, *tools)
    assert caplog.messages == [
        'A frame\'s tool "a" is not listed to MCP clients, since another tool has its name.'
    ]


def test_this_documents_tool_wins_over_a_frames(loader):
    announce(loader, external("a", "frame"), external("a", "document", in_this_document=True))
    assert call(loader, "a") == "document"


def test_a_tool_that_cannot_be_described_is_left_out(loader):
    def describe():
        raise AuthorError("unusable")

    assert announce(loader, ExternalTool("broken", True, describe, None), external("b")) == [["b"]]


def test_a_context_that_refuses_to_list_leaves_the_loaders_tools(loader):
    async def refuse():
        raise RuntimeError("NotAllowedError")

    loader.register("own")
    loader.environment.external_tools = [external("a")]
    loader.environment.list_tools = refuse
    settle(lambda: loader.client_sends("tools/list"))
    assert [tool["name"] for tool in loader.response()["tools"]] == ["own"]


def test_a_list_that_arrives_after_cleanup_is_dropped(loader):
    loader.environment.external_tools = [external("a")]
    settle(lambda: (loader.send("external_tools_changed"), loader.send("cleanup")))
    assert loader.sent == []


def test_cleanup_leaves_no_notification_for_the_next_client(loader):
    announce(loader, external("a"))
    loader.send("cleanup")
    loader.environment.external_tools = []
    loader.initialize()
    loader.connect()
    loader.register("p", "prompt")
    assert [payload["method"] for payload in loader.posted()] == ["notifications/prompts/list_changed"]
