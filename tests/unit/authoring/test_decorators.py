"""Declaring and removing tools, resources and prompts."""

from datetime import date
from typing import Literal

import pytest
from mcp_types import Icon, ToolAnnotations

from pywebmcp import (
    AssistantMessage,
    Context,
    Image,
    ResourceNotFoundError,
    notify_resource_updated,
    prompt,
    remove_prompt,
    remove_resource,
    remove_tool,
    resource,
    tool,
)
from pywebmcp.core.catalogue import catalogue
from pywebmcp.core.errors import AuthorError, ExecutionError, InvalidArguments, ResourceNotFound


def message_from(role, text):
    return {"role": role, "content": {"type": "text", "text": text}}


@pytest.mark.parametrize(
    ("hint", "value", "listed", "contents"),
    [
        (str, "hi", "text/plain", {"mimeType": "text/plain", "text": "hi"}),
        (bytes, b"abc", "application/octet-stream", {"mimeType": "application/octet-stream", "blob": "YWJj"}),
        (dict[str, int], {"a": 1}, "application/json", {"mimeType": "application/json", "text": '{"a":1}'}),
        (str | dict, {}, None, {"mimeType": "application/json", "text": "{}"}),
        (Image, Image(data=b"abc"), None, {"mimeType": "image/png", "blob": "YWJj"}),
    ],
)
def test_a_resources_media_type_follows_what_it_returns(declared, hint, value, listed, contents):
    @resource("app://thing")
    def thing() -> hint:
        return value

    assert declared.descriptor("app://thing", "resource").get("mimeType") == listed
    assert declared.read("app://thing") == [{"uri": "app://thing", **contents}]


def test_a_templates_variables_are_typed_parameters(declared):
    template = "notes://{day}/{number}{?limit}"

    @resource(template, mime_type="text/markdown")
    async def note(day: date, number: int, limit: int = 5) -> str:
        if number > 9:
            raise ResourceNotFoundError
        return f"{day.year} {number + limit}"

    assert declared.read(template, "notes://2026-01-02/3", day="2026-01-02", number="3") == [
        {"uri": "notes://2026-01-02/3", "mimeType": "text/markdown", "text": "2026 8"}
    ]
    with pytest.raises(ResourceNotFound, match="notes://2026-01-02/10"):
        declared.read(template, "notes://2026-01-02/10", day="2026-01-02", number="10")
    with pytest.raises(InvalidArguments, match="number: Input should be a valid integer"):
        declared.read(template, "notes://2026-01-02/x", day="2026-01-02", number="x")


@pytest.mark.parametrize(
    ("uri", "message"),
    [
        ("notes://{name}/{other}", r"has \{other\}\. Give the function that parameter"),
        ("notes://all", "nothing in notes://all fills the parameter 'name'"),
        ("notes://{name", "an expression is malformed"),
        (print, "@resource needs a URI"),
    ],
)
def test_a_template_and_its_function_must_agree(uri, message):
    with pytest.raises(AuthorError, match=message):
        resource(uri, name="note")(lambda name: name)


def test_a_prompt_takes_text_arguments_and_gives_messages(declared):
    @prompt
    def review(code: str, passes: int = 1, rules: list[str] | None = None):
        """Review code."""
        return [f"{code} {passes + 1} {rules}", AssistantMessage("Sure"), {"role": "user", "content": "Go"}]

    assert declared.descriptor("review", "prompt")["argsSchema"]["required"] == ["code"]
    assert declared.get("review", code="[1]", passes="2", rules='["a"]') == [
        message_from("user", "[1] 3 ['a']"),
        message_from("assistant", "Sure"),
        message_from("user", "Go"),
    ]
    with pytest.raises(InvalidArguments, match="prompt 'review': code: is required"):
        declared.get("review")


def test_an_optional_prompt_argument_left_blank_takes_its_default(declared):
    @prompt
    def plan(topic: str, days: int = 3, tone: Literal["dry", "warm"] = "dry", note: str = "none"):
        return repr((topic, days, tone, note))

    assert declared.get("plan", topic="", days="", tone="", note="") == [
        message_from("user", "('', 3, 'dry', 'none')")
    ]


@pytest.mark.parametrize(
    ("value", "message"),
    [(None, "returned None"), ({"role": "system", "content": "x"}, "the role 'system'. MCP has only")],
)
def test_a_prompt_that_gives_no_usable_message_is_explained(declared, value, message):
    prompt("odd")(lambda: value)
    with pytest.raises(ExecutionError, match=message):
        declared.get("odd")


def test_the_registrar_is_told_of_declarations_updates_and_removals():
    events = []

    class Page:
        def register(self, declaration):
            events.append(f"+{declaration.key}")

        def unregister(self, declaration):
            events.append(f"-{declaration.key}")

        def resource_updated(self, uri):
            events.append(f"!{uri}")

    catalogue.registrar = Page()
    resource("a://b", name="b")(lambda: "")
    prompt("hello")(lambda: "")
    notify_resource_updated("a://b")
    Context().notify_resource_updated("a://c")
    remove_resource("a://b")
    remove_prompt("hello")
    assert events == ["+a://b", "+hello", "!a://b", "!a://c", "-a://b", "-hello"]


def test_a_tool_is_derived_from_the_function_alone(declared):
    @tool
    def add_todo(text: str, priority: Literal["low", "high"] = "low") -> int:
        """Add an item to the list and return its number."""
        return len(text + priority)

    assert declared.descriptor("add_todo") == {
        "name": "add_todo",
        "description": "Add an item to the list and return its number.",
        "inputSchema": {
            "type": "object",
            "properties": {
                "text": {"type": "string"},
                "priority": {"type": "string", "enum": ["low", "high"], "default": "low"},
            },
            "required": ["text"],
            "additionalProperties": False,
        },
        "outputSchema": {
            "type": "object",
            "properties": {"result": {"type": "integer"}},
            "required": ["result"],
        },
    }
    assert declared.call("add_todo", text="milk") == {
        "content": [{"type": "text", "text": "7"}],
        "structuredContent": {"result": 7},
    }
    assert add_todo("tea", "high") == 7


def test_options_describe_the_tool(declared):
    @tool(name="shop.find", title="Find", description="Search.", annotations={"read_only_hint": True})
    def find():
        """Unused."""

    assert declared.descriptor("shop.find") == {
        "name": "shop.find",
        "title": "Find",
        "description": "Search.",
        "annotations": {"readOnlyHint": True},
        "inputSchema": {"type": "object", "properties": {}, "additionalProperties": False},
    }


def test_the_sdks_annotations_and_icons_are_taken(declared):
    icons = [Icon(src="https://example.com/a.png", mime_type="image/png")]
    tool("look", annotations=ToolAnnotations(read_only_hint=True), icons=icons, meta={"a": 1})(lambda: None)
    assert declared.descriptor("look")["icons"] == [
        {"src": "https://example.com/a.png", "mimeType": "image/png"}
    ]
    assert declared.descriptor("look")["_meta"] == {"a": 1}
    assert declared.descriptor("look")["annotations"] == {"readOnlyHint": True}
    assert declared.descriptor("look")["description"] == "look"


def test_declaring_again_replaces_and_removing_unregisters(declared):
    tool("version")(lambda: "old")
    tool("version")(lambda: "new")
    assert declared.call("version")["content"] == [{"type": "text", "text": "new"}]
    with pytest.raises(AuthorError, match=r"No Python tool is declared as 'verison'\. There are: version"):
        remove_tool("verison")
    remove_tool("version")
    for remove in (remove_tool, remove_resource, remove_prompt):
        remove("version", missing_ok=True)
    with pytest.raises(KeyError):
        declared.descriptor("version")
