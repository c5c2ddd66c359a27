"""The standard's `executeTool` of a Python tool or a form."""

import json

import pytest


def execute(loader, source="python", given=()):
    tool = loader.register("t", source=source, inputSchema={"type": "object", "required": ["unchecked"]})
    return loader.request("execute_tool", tool, given)


@pytest.mark.parametrize("given", [{"a": 1}, [1]])
def test_the_input_reaches_the_tool_unvalidated(loader, given):
    execute(loader, given=given)
    assert json.loads(loader.invocation()["json"]) == given


def test_a_cancellation_reaches_the_tool(loader):
    loader.send("cancel", id=execute(loader))
    assert [message["type"] for message in loader.sent] == ["invoke", "cancel"]


@pytest.mark.parametrize(
    ("result", "text"),
    [
        ({"json": '""'}, "Operation succeeded"),
        ({"json": "1e-7", "format": "javascript"}, "1e-7"),
        ({"format": "javascript"}, "undefined"),
        ({"json": "null", "format": "form"}, None),
    ],
)
def test_the_result_is_text_as_javascript_writes_it(loader, result, text):
    execute(loader)
    loader.finish(**result)
    assert loader.outcome() == text


@pytest.mark.parametrize(
    ("source", "outcome"),
    [
        ("form", "UnknownError: why"),
        ("python", '{"content":[{"type":"text","text":"why"}],"isError":true}'),
    ],
)
def test_a_failure_rejects_unless_the_tool_is_python(loader, source, outcome):
    execute(loader, source)
    loader.fail("ExecutionError", "why")
    assert loader.outcome() == outcome
