"""Suggestions for the arguments of prompts and templates."""

from typing import Literal

import pytest

from pywebmcp import (
    prompt,
    resource,
)
from pywebmcp.core.errors import AuthorError, ExecutionError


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
