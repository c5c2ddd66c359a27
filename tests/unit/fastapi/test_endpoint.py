"""The endpoint's guards, as FastAPI's requests meet them, and the official client."""

import asyncio

import httpx2
import pytest
from fastapi.middleware.cors import CORSMiddleware
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from pywebmcp import Context, page
from pywebmcp.backend.endpoint import MAX_BODY_BYTES
from pywebmcp.core.errors import AuthorError

CALL = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "buy"}}


def http_client(app):
    return httpx2.AsyncClient(transport=httpx2.ASGITransport(app), base_url="http://testserver")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "http://testserver"}, 200),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Origin": "http://other.test"}, 403),
        ({"Content-Type": "text/plain"}, 415),
    ],
)
def test_another_origin_never_runs_a_tool_whatever_cors_allows(app, tools, agent, headers, status):
    app.add_middleware(CORSMiddleware, allow_origin_regex=".*", allow_methods=["*"], allow_credentials=True)
    bought = []
    tools.tool("buy")(lambda: bought.append(True))
    assert agent.post("/mcp", json=CALL, headers=headers).status_code == status
    assert bool(bought) == (status == 200)


@pytest.mark.parametrize(
    ("host", "checks_host", "status"),
    [("localhost:8000", False, 200), ("a.test", False, 403), ("a.test", True, 200)],
)
def test_debug_mode_serves_only_local_or_trusted_hosts(app, tools, agent, host, checks_host, status):
    app.debug = True
    if checks_host:
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=["a.test"])
    assert agent.post("/mcp", json=CALL, headers={"Host": host}).status_code == status


def test_a_body_of_no_stated_length_is_not_read_past_the_limit(app, tools):
    sent = []

    async def chunks():
        for index in range(10):
            sent.append(index)
            yield b" " * MAX_BODY_BYTES

    async def post():
        async with http_client(app) as http:
            return await http.post("/mcp", content=chunks(), headers={"Content-Type": "application/json"})

    assert (asyncio.run(post()).status_code, sent) == (413, [0, 1])


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_official_client_lists_and_calls(app, tools, mode):
    @tools.tool
    async def add(a: int, b: int) -> int:
        return a + b

    @tools.add_route
    @app.get("/double/{number}")
    def double(number: int):
        return {"double": number * 2}

    async def use():
        async with http_client(app) as http:
            transport = streamable_http_client("http://testserver/mcp", http_client=http)
            async with Client(transport, mode=mode) as client:
                assert [tool.name for tool in (await client.list_tools()).tools] == ["add", "double"]
                assert (await client.call_tool("add", {"a": 1, "b": 2})).structured_content == {"result": 3}
                assert (await client.call_tool("double", {"number": 2})).structured_content == {"double": 4}

    asyncio.run(use())


def test_a_tool_in_a_thread_navigates_and_cannot_take_a_context(tools, agent):
    @tools.tool
    def show(request):
        page.navigate(request.url.path + "/done")

    assert agent.call("show")["_meta"]["pywebmcp/navigate"] == "/mcp/done"
    with pytest.raises(AuthorError, match="Context"):

        @tools.tool
        def ask(context: Context): ...
