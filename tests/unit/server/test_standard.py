"""The standard's `executeTool`."""

import json

import pytest


def execute(loader, source="page", given=(), input_type="object"):
    tool = loader.register("t", source=source, inputSchema={"type": "object", "required": ["unchecked"]})
    return loader.request("execute_tool", tool, given, inputType=input_type)


def steps(loader):
    loader.environment.advance()
    return [message.get("event", message["type"]) for message in loader.sent]


@pytest.mark.parametrize(
    ("given", "input_type", "received"),
    [({"a": 1}, "object", {"a": 1}), ([1], "object", [1]), ('{"a":1}', "string", {"a": 1})],
)
def test_an_object_or_its_json_reaches_the_tool_unvalidated(loader, given, input_type, received):
    execute(loader, given=given, input_type=input_type)
    loader.environment.advance()
    assert json.loads(loader.invocation()["json"]) == received


@pytest.mark.parametrize(
    ("given", "input_type", "error"),
    [
        ("{", "string", 'TypeError: The input for "t" is not JSON'),
        ("1", "string", "TypeError: A tool's input must be an object."),
        (1, "number", "TypeError: A tool's input must be an object."),
        (None, "object", "TypeError: A tool's input must be an object."),
        ("2026-01-01T00:00:00.000Z", "object", "UnknownError: A tool's input must be an object."),
    ],
)
def test_any_other_input_gets_chromiums_error(loader, given, input_type, error):
    execute(loader, given=given, input_type=input_type)
    assert steps(loader) == ["error"]
    assert loader.outcome().startswith(error)


@pytest.mark.parametrize(
    ("source", "expected"), [("page", ["invoke", "toolactivated", "result"]), ("form", ["invoke", "result"])]
)
def test_the_event_comes_between_the_callback_and_its_result_unless_a_form_fires_it(loader, source, expected):
    def answer_at_once(invoke):
        loader.sent.append(invoke)
        loader.send("result", id=invoke["id"], json='"done"')

    loader.routes["invoke"] = answer_at_once
    execute(loader, source)
    assert loader.sent == []
    assert steps(loader) == expected


def test_a_call_that_is_cancelled_at_once_still_starts(loader):
    loader.send("cancel", id=execute(loader))
    assert steps(loader) == ["invoke", "toolactivated", "cancel", "toolcancel"]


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
    loader.environment.advance()
    loader.finish(**result)
    loader.environment.advance()
    assert loader.outcome() == text


@pytest.mark.parametrize(
    ("source", "outcome"),
    [
        ("page", 'UnknownError: The tool "t" failed: why'),
        ("form", "UnknownError: why"),
        ("python", '{"content":[{"type":"text","text":"why"}],"isError":true}'),
    ],
)
def test_a_failure_rejects_unless_the_tool_is_python(loader, source, outcome):
    execute(loader, source)
    loader.environment.advance()
    loader.fail("ExecutionError", "why")
    loader.environment.advance()
    assert loader.outcome() == outcome
