"""FastAPI's parameters and exceptions in tools and in `allow`."""

import asyncio
import threading
from typing import Annotated

import pytest
from fastapi import BackgroundTasks, Depends, FastAPI, Header, HTTPException, Request, Response
from fastapi.responses import JSONResponse

from pywebmcp import ToolError
from pywebmcp.fastapi import Tools


def current_user(user: Annotated[str, Header()] = ""):
    if not user:
        raise HTTPException(401, "Sign in first.")
    return user


User = Annotated[str, Depends(current_user)]


def test_fastapi_fills_its_parameters_and_the_agent_cannot(app, tools, agent):
    @tools.tool
    def greet(
        request: Request,
        word: str,
        user: "User",
        x_role: Annotated[str, Header()],
        again: str = Depends(current_user),
    ) -> list[str]:
        return [request.url.path, word, user, x_role, again]

    assert list(agent.tools()["greet"]["inputSchema"]["properties"]) == ["word"]
    assert agent.error("greet", word="hi") == "HTTP 401: Sign in first."
    agent.headers.update({"user": "ann", "x-role": "guest"})
    assert agent.data("greet", word="hi") == {"result": ["/mcp", "hi", "ann", "guest", "ann"]}
    assert "user" in agent.error("greet", word="hi", user="root")
    app.dependency_overrides[current_user] = lambda: "bob"
    assert agent.data("greet", word="hi")["result"][2] == "bob"
    assert agent.get("/pywebmcp").status_code == 404


@pytest.mark.parametrize("is_async", [False, True])
def test_allow_takes_dependencies_and_one_that_refuses_hides_the_tool(app, agent, caplog, is_async):
    def is_staff(anything, user: User):
        return isinstance(anything, Request) and user == "staff"

    async def is_staff_later(request, user: User):
        return is_staff(request, user)

    tools = Tools(allow=is_staff_later if is_async else is_staff)
    tools.init_app(app)
    tools.tool("refund")(lambda: "done")
    tools.tool("search", public=True)(lambda: "found")
    assert list(agent.tools()) == ["search"]
    assert "Unknown tool" in str(agent.ask("tools/call", name="refund"))
    agent.headers["user"] = "ann"
    assert list(agent.tools()) == ["search"]
    app.dependency_overrides[current_user] = lambda: "staff"
    assert agent.call("refund")["content"][0]["text"] == "done"
    assert not [record for record in caplog.records if record.name == "pywebmcp"]


def test_each_app_has_its_own_overrides(app, tools, agent):
    @tools.tool
    def who(user: User) -> str:
        return user

    other = FastAPI()
    tools.init_app(other)
    other.dependency_overrides[current_user] = lambda: "bob"
    assert type(agent)(other).data("who") == {"result": "bob"}
    assert "401" in agent.error("who")


def test_the_apps_own_dependencies_guard_the_endpoint(agent):
    app = FastAPI(dependencies=[Depends(current_user)])
    Tools(allow=lambda request: True).init_app(app)
    assert type(agent)(app).ask("tools/list") == {"detail": "Sign in first."}


@pytest.mark.parametrize(
    ("error", "text"),
    [
        (ToolError("Sold out."), "Sold out."),
        (HTTPException(404, "No such order."), "HTTP 404: No such order."),
        (RuntimeError("the password"), "server's log"),
    ],
)
def test_a_dependency_that_yields_sees_the_exception(tools, agent, error, text):
    seen = []

    def transaction():
        try:
            yield
        except Exception as caught:
            seen.append(caught)
            raise

    @tools.tool
    def order(_: Annotated[None, Depends(transaction)]):
        raise error

    message = agent.error("order")
    assert text in message
    assert "the password" not in message
    assert seen == [error]


def test_a_failed_commit_is_an_error_and_an_invalid_result_is_not_committed(tools, agent):
    commits = []

    def transaction():
        yield
        commits.append(True)
        raise RuntimeError("conflict")

    @tools.tool
    def order(result: int | str, _: Annotated[None, Depends(transaction)]) -> int:
        return result

    assert "failed" in agent.error("order", result="many")
    assert not commits
    assert "Check whether it took effect" in agent.error("order", result=1)
    assert commits


def test_the_apps_exception_handlers_apply(app, tools, agent):
    class SoldOut(Exception): ...

    app.add_exception_handler(SoldOut, lambda request, error: JSONResponse({"left": 0}, 409))

    @tools.tool
    def order():
        raise SoldOut

    assert agent.error("order") == 'HTTP 409: {"left":0}'


def test_a_lifespan_dependency_starts_once(tools, agent):
    events = []

    async def pool():
        events.append("open")
        yield "pool"
        events.append("close")

    @tools.tool
    def use(pool: Annotated[str, Depends(pool, scope="lifespan")]) -> str:
        return pool

    with agent:
        assert agent.data("use") == agent.data("use") == {"result": "pool"}
    assert events == ["open", "close"]


def test_a_tool_sets_cookies_and_a_background_task_runs_after_the_answer(app, tools, agent):
    events = []

    async def noting(scope, receive, send):
        async def note(message):
            events.append(message["type"])
            await send(message)

        await app(scope, receive, note)

    @tools.tool
    def sign_in(response: Response, tasks: BackgroundTasks) -> None:
        response.set_cookie("sid", "7")
        tasks.add_task(events.append, "task")

    agent = type(agent)(noting)
    agent.call("sign_in")
    assert agent.cookies["sid"] == "7"
    assert events == ["http.response.start", "http.response.body", "task"]


def test_synchronous_code_leaves_the_loop_free(app, agent):
    threads = {}

    def allow(request):
        threads["allow"] = threading.current_thread()
        return True

    async def loop():
        threads["loop"] = threading.current_thread()
        return asyncio.get_running_loop()

    tools = Tools(allow=allow)
    tools.init_app(app)

    @tools.tool
    def wait(loop: Annotated[object, Depends(loop)]) -> str:
        return asyncio.run_coroutine_threadsafe(asyncio.sleep(0, "free"), loop).result(10)

    assert agent.data("wait") == {"result": "free"}
    assert threads["allow"] is not threads["loop"]
