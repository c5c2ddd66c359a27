"""What a FastAPI developer writes out of habit."""

from typing import Annotated

import pytest
from fastapi import APIRouter, Depends, Header, Request
from fastapi.responses import RedirectResponse

from pywebmcp.core.errors import AuthorError


def current_user(x_user: Annotated[str, Header()]) -> str:
    return x_user


def by_default(user=Depends(current_user)):  # noqa: B008
    return user != "banned"


async def by_annotation(user: Annotated[str, Depends(current_user)], request: Request):
    return user != "banned" and request.method == "POST"


@pytest.mark.parametrize("rule", [by_default, by_annotation])
def test_a_rule_may_start_with_a_dependency(tools, agent, rule):
    tools.tool("post", allow=rule)(lambda: None)
    agent.headers["X-User"] = "banned"
    assert list(agent.tools()) == []
    agent.headers["X-User"] = "ada"
    assert list(agent.tools()) == ["post"]


def test_a_response_is_no_result(tools, agent):
    def view() -> RedirectResponse: ...

    tools.tool("redirect")(lambda: RedirectResponse("/login"))
    assert "HTTP 307 response" in agent.error("redirect")
    with pytest.raises(AuthorError, match="its return type is an HTTP response"):
        tools.tool(view)


def test_init_app_refuses_a_router(tools):
    with pytest.raises(AuthorError, match="takes the app, not a router"):
        tools.init_app(APIRouter(prefix="/api"))
