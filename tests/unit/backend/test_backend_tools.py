"""Declaring backend tools, who may use them, and what a failure shows."""

import asyncio

import pytest

from pywebmcp import Context, Image, ToolError, page
from pywebmcp.core.errors import AuthorError
from pywebmcp.flask import Tools


def add(a: int, b: int = 1) -> int:
    """Add two numbers.

    Args:
        a: The first.
    """
    return a + b


def test_a_tool_has_its_schemas_docstring_and_hints(site):
    assert site.tools.tool(annotations={"read_only_hint": True})(add) is add
    (tool,) = site.request("tools/list")["result"]["tools"]
    assert tool["description"] == "Add two numbers."
    assert tool["inputSchema"]["properties"]["a"] == {"type": "integer", "description": "The first."}
    assert tool["annotations"] == {"readOnlyHint": True}
    assert site.call("add", a=2)["structuredContent"] == {"result": 3}
    assert "a: is required" in site.error("add")


def test_only_an_async_tool_runs_in_an_event_loop(site):
    @site.tools.tool
    def blocking() -> None:
        with pytest.raises(RuntimeError, match="no running event loop"):
            asyncio.get_running_loop()

    @site.tools.tool
    async def picture() -> Image:
        await asyncio.sleep(0)
        return Image(data=b"png")

    assert not site.call("blocking").get("isError")
    assert site.call("picture")["content"] == [{"type": "image", "data": "cG5n", "mimeType": "image/png"}]


def test_no_argument_can_stand_in_for_the_request(site):
    @site.tools.tool
    def where(request, **rest) -> str:
        return request.path

    assert site.request("tools/list")["result"]["tools"][0]["inputSchema"]["properties"] == {}
    assert site.call("where", request={"path": "forged"})["structuredContent"] == {"result": "/mcp"}


@pytest.mark.parametrize("verdict", [False, None, 1, "yes", [True], lambda: True])
def test_only_true_admits_and_a_refused_tool_looks_unknown(site, verdict):
    unknown = site.request("tools/call", name="add")
    site.tools.tool(add)
    site.verdict = verdict
    assert site.names() == []
    assert site.request("tools/call", name="add") == unknown
    assert unknown["error"]["code"] == -32602


def test_a_tools_rule_adds_to_the_sets_and_public_exempts_from_the_sets_alone(site):
    asked = []

    async def yes(request):
        asked.append(request.path)
        await asyncio.sleep(0)
        return True

    async def no(request):
        return False

    site.tools.tool("both", allow=yes)(add)
    site.tools.tool("again", allow=yes)(add)
    site.tools.tool("never", allow=no)(add)
    site.tools.tool("open", public=True)(add)
    site.tools.tool("open_but_never", public=True, allow=no)(add)
    assert site.names() == ["both", "again", "open"]
    assert "error" in site.request("tools/call", name="never", arguments={"a": 1})
    site.verdict = False
    assert site.names() == ["open"]
    assert "error" in site.request("tools/call", name="both", arguments={"a": 1})
    assert site.call("open", a=1)["structuredContent"] == {"result": 2}
    assert asked == ["/mcp"]


def test_a_rule_that_raises_is_logged_and_hides_only_its_tool(site, caplog):
    site.tools.tool("broken", allow=lambda request: {}["secret"])(add)
    site.tools.tool(add)
    assert site.names() == ["add"]
    assert "secret" not in str(site.request("tools/call", name="broken")["error"])
    assert "KeyError: 'secret'" in caplog.text


@pytest.mark.parametrize("name", ["raises", "misfits"])
def test_the_text_of_an_unexpected_failure_stays_on_the_server(site, caplog, name):
    @site.tools.tool
    def raises():
        page.navigate("/done")
        raise ValueError("secret")

    @site.tools.tool
    def misfits() -> int:
        return "secret"

    text = f"Tool '{name}' failed. The server's log has the cause."
    assert site.call(name) == {"content": [{"type": "text", "text": text}], "isError": True}
    assert "secret" in caplog.text


def test_a_tool_error_reaches_the_agent_also_from_a_task_group(site, caplog):
    async def refuse():
        raise ToolError("Sold out.")

    @site.tools.tool
    async def buy():
        async with asyncio.TaskGroup() as group:
            group.create_task(refuse())

    site.tools.tool(refuse)
    assert site.error("buy") == site.error("refuse") == "Sold out."
    assert not caplog.text


def test_navigation_goes_with_its_own_result_only(site, caplog):
    @site.tools.tool
    async def go():
        page.navigate("/cart")

    @site.tools.tool
    async def read_cookie():
        await page.cookie("a")

    site.tools.tool(add)
    assert site.call("go")["_meta"] == {"pywebmcp/navigate": "/cart"}
    assert "_meta" not in site.call("add", a=1)
    site.error("read_cookie")
    assert "page.cookie works only in the page" in caplog.text


def test_what_cannot_work_is_an_error_when_declared():
    def report(ctx: Context): ...

    with pytest.raises(TypeError, match="allow"):
        Tools()
    with pytest.raises(AuthorError, match="allow= takes a function"):
        Tools(allow=None)
    tools = Tools(allow=lambda request: True)
    tools.tool(add)
    for function, options, message in [
        (report, {}, "cannot take a Context"),
        (add, {}, "already has a tool"),
        (add, {"name": "a b"}, "ASCII letters"),
        (add, {"name": "slow", "timeout": 1}, "has no timeout="),
        (add, {"name": "closed", "allow": False}, "allow= takes a function"),
    ]:
        with pytest.raises(AuthorError, match=message):
            tools.tool(**options)(function)
