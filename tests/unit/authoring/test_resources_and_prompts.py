from datetime import date
from typing import Literal

import pytest

from pywebmcp import (
    AssistantMessage,
    Context,
    Image,
    ResourceNotFoundError,
    notify_resource_updated,
    prompt,
    remove_prompt,
    remove_resource,
    resource,
)
from pywebmcp.core.catalogue import catalogue
from pywebmcp.core.errors import AuthorError, ExecutionError, InvalidArguments, ResourceNotFound


def said(role, text):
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

    assert declared.meta("app://thing", "resource").get("mimeType") == listed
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

    assert declared.meta("review", "prompt")["argsSchema"]["required"] == ["code"]
    assert declared.get("review", code="[1]", passes="2", rules='["a"]') == [
        said("user", "[1] 3 ['a']"),
        said("assistant", "Sure"),
        said("user", "Go"),
    ]
    with pytest.raises(InvalidArguments, match="prompt 'review': code: is required"):
        declared.get("review")


def test_an_optional_prompt_argument_left_blank_takes_its_default(declared):
    @prompt
    def plan(topic: str, days: int = 3, tone: Literal["dry", "warm"] = "dry", note: str = "none"):
        return repr((topic, days, tone, note))

    assert declared.get("plan", topic="", days="", tone="", note="") == [
        said("user", "('', 3, 'dry', 'none')")
    ]


@pytest.mark.parametrize(
    ("value", "message"),
    [(None, "returned None"), ({"role": "system", "content": "x"}, "the role 'system'. MCP has only")],
)
def test_a_prompt_that_gives_no_usable_message_is_explained(declared, value, message):
    prompt("odd")(lambda: value)
    with pytest.raises(ExecutionError, match=message):
        declared.get("odd")


def test_choices_complete_themselves_and_completers_do_the_rest(declared):
    async def cities(typed, others):
        return [f"{typed}{others['country']}", 7]

    @prompt(complete={"city": cities})
    def visit(country: Literal["Norway", "Nepal", "Peru"] | None, city: str, note: str): ...

    assert declared.complete("prompt", "visit", "country", "n") == ["Norway", "Nepal"]
    assert declared.complete("prompt", "visit", "city", "O", country="Peru") == ["OPeru", "7"]
    assert declared.complete("prompt", "visit", "note", "") == []
    assert declared.complete("prompt", "visit", "unknown", "") == []


def test_a_completer_must_belong_to_a_parameter_and_give_a_list(declared):
    with pytest.raises(AuthorError, match=r"parameters \(name\) to functions, but has 'nome'"):
        resource("a://{name}", name="a", complete={"nome": print})(lambda name: name)
    resource("a://{name}", name="a", complete={"name": lambda typed, others: "abc"})(lambda name: name)
    with pytest.raises(ExecutionError, match="completer of 'name' returned a str"):
        declared.complete("resource", "a://{name}", "name", "")


def test_the_page_hears_of_declarations_updates_and_removals():
    heard = []

    class Page:
        def register(self, declaration):
            heard.append(f"+{declaration.key}")

        def unregister(self, declaration):
            heard.append(f"-{declaration.key}")

        def resource_updated(self, uri):
            heard.append(f"!{uri}")

    catalogue.connect(Page())
    resource("a://b", name="b")(lambda: "")
    prompt("hello")(lambda: "")
    notify_resource_updated("a://b")
    Context().notify_resource_updated("a://c")
    remove_resource("a://b")
    remove_prompt("hello")
    assert heard == ["+a://b", "+hello", "!a://b", "!a://c", "-a://b", "-hello"]
