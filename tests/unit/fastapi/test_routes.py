"""`Tools.add_route`."""

import itertools
from typing import Annotated

import pytest
from fastapi import (
    APIRouter,
    Body,
    Cookie,
    Depends,
    FastAPI,
    Form,
    Header,
    HTTPException,
    Query,
    Request,
    Response,
    UploadFile,
)
from fastapi.responses import HTMLResponse, RedirectResponse, StreamingResponse
from jsonschema import Draft202012Validator
from pydantic import BaseModel
from starlette.middleware.gzip import GZipMiddleware
from starlette.middleware.sessions import SessionMiddleware

from pywebmcp import page
from pywebmcp.core.errors import AuthorError
from pywebmcp.fastapi import Tools

SEE_CART = (
    "HTTP 303: redirected to /cart. The outcome is on that page, which may show an error or ask to sign in."
)


class Item(BaseModel):
    id: int
    title: str = "untitled"


class Node(BaseModel):
    name: str
    children: list["Node"] = []


def test_a_route_is_listed_with_its_docstring_parameters_and_hints(app, tools, agent):
    @tools.add_route
    @app.get("/shelves/{shelf}", include_in_schema=False)
    def search(shelf: int, words: str, tag: Annotated[list[str] | None, Query()] = None, new: bool = False):
        """Search a shelf.

        Args:
            words: What to look for.
        """
        return [shelf, words, tag, new]

    tool = agent.tools()["search"]
    assert (tool["description"], tool["annotations"]) == ("Search a shelf.", {"readOnlyHint": True})
    assert tool["inputSchema"]["required"] == ["shelf", "words"]
    assert tool["inputSchema"]["properties"]["words"] == {
        "type": "string",
        "description": "What to look for.",
    }
    found = agent.data("search", shelf=3, words="a&b=ü", tag=["x", "y"], new=True)
    assert found == {"result": [3, "a&b=ü", ["x", "y"], True]}
    assert agent.data("search", shelf=3, words="", tag=None) == {"result": [3, "", None, False]}
    assert "valid integer" in agent.error("search", shelf="top", words="a")
    assert "'shelf' is required" in agent.error("search", words="a")
    assert "Unknown argument 'word'" in agent.error("search", shelf=1, word="a")


def test_dependencies_middleware_and_response_model_apply_with_the_visitors_credentials(app, tools, agent):
    def signed_in(authorization: Annotated[str, Header()] = ""):
        if authorization != "Bearer good":
            raise HTTPException(401, "Sign in first.")

    router, seen = APIRouter(prefix="/items"), []

    @router.get("/first", response_model=Item)
    def first():
        return {"id": 1, "title": "x" * 1000, "cost": "secret"}

    @app.middleware("http")
    async def note(request, call_next):
        seen.append(request.url.path)
        return await call_next(request)

    app.add_middleware(GZipMiddleware)
    app.include_router(router, prefix="/api", dependencies=[Depends(signed_in)])
    tools.add_route(first)
    assert agent.error("first") == "HTTP 401: Sign in first."
    agent.headers["Authorization"] = "Bearer good"
    assert agent.data("first") == {"id": 1, "title": "x" * 1000}
    assert seen == ["/mcp", "/api/items/first"] * 2


def test_allow_decides_the_list_and_the_call(app, agent):
    calls = []

    @app.post("/refund")
    def refund():
        calls.append("refund")

    @app.get("/hours")
    def hours():
        return {"open": 9}

    tools = Tools(allow=lambda request: "user" in request.headers)
    tools.add_route(refund, allow=lambda request: request.headers.get("user") == "staff", name="give_back")
    tools.add_route(hours, public=True)
    tools.init_app(app)
    for headers in ({}, {"user": "customer"}):
        agent.headers.update(headers)
        assert list(agent.tools()) == ["hours"]
        assert "Unknown tool" in str(agent.ask("tools/call", name="give_back"))
    assert not calls
    agent.headers["user"] = "staff"
    assert agent.call("give_back")["content"] == []
    assert calls == ["refund"]


def test_headers_and_cookies_are_the_visitors_and_never_arguments(app, tools, agent):
    @tools.add_route
    @app.get("/me")
    def me(x_role: Annotated[str, Header()], sid: Annotated[int, Cookie()]):
        return {"role": x_role, "sid": sid}

    assert agent.tools()["me"]["inputSchema"]["properties"] == {}
    agent.headers.update({"X-Role": "guest", "Cookie": "sid=7"})
    assert agent.data("me") == {"role": "guest", "sid": 7}
    assert "Unknown argument" in agent.error("me", **{"x-role": "admin"})
    agent.headers["Cookie"] = "sid=private"
    assert "private" not in agent.error("me")


@pytest.mark.parametrize("value", ["1/secret", "me", "", "..", ".", "../admin", "1/"])
def test_a_path_value_cannot_reach_another_route(app, tools, agent, value):
    reached = []
    for path in ("/users/me", "/users/{name}/secret", "/users/", "/admin"):
        app.get(path)(lambda: reached.append(True))

    @tools.add_route
    @app.get("/users/{name}")
    def user(name: str):
        reached.append(name)

    assert "does not lead to GET /users/{name}" in agent.error("user", name=value)
    assert not reached


@pytest.mark.parametrize("value", ["a b", "50%", "%2F", "a?b=c#d", "ü/ß", "{folder}", "a+b"])
def test_path_values_arrive_as_they_were_given(app, tools, agent, value):
    @tools.add_route
    @app.get("/files/{folder}/{name:path}")
    def read(folder: str, name: str):
        return {"folder": folder, "name": name}

    folder = value.replace("/", "")
    assert agent.data("read", folder=folder, name=value) == {"folder": folder, "name": value}
    assert "does not lead" in agent.error("read", folder="a/b", name=value)


def test_a_model_that_contains_itself(app, tools, agent):
    @tools.add_route
    @app.post("/trees")
    def plant(tree: Node) -> Node:
        return tree

    tree = {"name": "a", "children": [{"name": "b", "children": [{"name": "c", "children": []}]}]}
    validator = Draft202012Validator(agent.tools()["plant"]["inputSchema"])
    assert validator.is_valid(tree)
    assert not validator.is_valid({"name": "a", "children": [{"name": "b", "children": [{"name": 1}]}]})
    assert agent.data("plant", **tree) == tree


def test_a_body_that_is_not_an_object_is_one_argument(app, tools, agent):
    @tools.add_route
    @app.post("/items")
    def add(items: list[Item]):
        return [item.id for item in items]

    @tools.add_route
    @app.put("/note")
    def note(text: Annotated[str | None, Body()] = None):
        return {"text": text}

    schema = agent.tools()["add"]["inputSchema"]
    assert (schema["required"], schema["properties"]["body"]["items"]["required"]) == (["body"], ["id"])
    assert agent.data("add", body=[{"id": 1}, {"id": 2}]) == {"result": [1, 2]}
    assert agent.data("add", body='[{"id": 3}]') == {"result": [3]}
    assert agent.data("add", body=[]) == {"result": []}
    assert agent.data("note", body="[1]") == {"text": "[1]"}
    assert agent.data("note") == {"text": None}


def test_a_name_in_both_the_path_and_the_body(app, tools, agent):
    @tools.add_route
    @app.put("/items/{id}")
    def move(id: int, item: Item):
        return {"from": id, "to": item.id}

    schema = agent.tools()["move"]["inputSchema"]
    assert list(schema["properties"]["body"]["properties"]) == ["id", "title"]
    assert agent.data("move", id=1, body={"id": 2}) == {"from": 1, "to": 2}


def test_form_fields(app, tools, agent):
    @tools.add_route
    @app.post("/posts")
    def post(
        text: Annotated[str, Form()], tags: Annotated[list[int], Form()], photo: UploadFile | None = None
    ):
        return {"text": text, "tags": tags}

    @app.post("/photos")
    def upload(photos: list[UploadFile]): ...

    assert list(agent.tools()["post"]["inputSchema"]["properties"]) == ["text", "tags"]
    assert agent.data("post", text="a&b=ü\n", tags=[1, 2]) == {"text": "a&b=ü\n", "tags": [1, 2]}
    with pytest.raises(AuthorError, match="needs the file 'photos'"):
        tools.add_route(upload)


def test_a_route_changes_the_visitors_session_and_page(app, tools, agent):
    app.add_middleware(SessionMiddleware, secret_key="test")

    @tools.add_route
    @app.post("/count")
    def count(request: Request):
        request.session["count"] = request.session.get("count", 0) + 1
        page.navigate("/counted")
        return dict(request.session)

    assert [agent.data("count")["count"] for _ in range(3)] == [1, 2, 3]
    assert agent.call("count")["_meta"]["pywebmcp/navigate"] == "/counted"


@pytest.mark.parametrize(
    ("method", "response", "is_error", "block"),
    [
        ("GET", HTMLResponse("<p>Hi"), False, {"text": "<p>Hi"}),
        ("GET", StreamingResponse(iter(["a", "b"])), False, {"text": "ab"}),
        ("GET", Response(b"\x89P", media_type="image/png"), False, {"type": "image", "data": "iVA="}),
        ("GET", Response(b"\xff", media_type="application/pdf"), False, {"type": "resource"}),
        ("GET", StreamingResponse(itertools.repeat("data: 1\n\n"), media_type="text/event-stream"), True, {}),
        ("GET", HTMLResponse("<h1>A long page", 404), True, {"text": "HTTP 404"}),
        ("GET", RedirectResponse("/login", 302), True, {"text": "HTTP 302: redirected to /login"}),
        ("POST", RedirectResponse("/login"), True, {"text": "HTTP 307: redirected to /login"}),
        ("POST", RedirectResponse("/cart", 303), False, {"text": SEE_CART}),
    ],
)
def test_responses_that_are_not_json(app, tools, agent, method, response, is_error, block):
    tools.add_route(app.api_route("/it", methods=[method])(lambda: response), name="it")
    result = agent.call("it")
    assert result.get("isError", False) == is_error
    assert result["content"][0].items() >= block.items()


def test_an_unexpected_exception_stays_on_the_server_even_in_debug_mode(app, tools, agent, caplog):
    app.debug, agent.base_url = True, "http://localhost"

    @tools.add_route
    @app.get("/broken")
    def broken():
        raise RuntimeError("the password")

    assert "the password" not in agent.error("broken")
    assert "the password" in caplog.text


def test_an_app_that_is_mounted_in_another(app, tools, agent):
    @tools.add_route
    @app.get("/items/{id}")
    def where(request: Request, id: int):
        return {"path": request.url_for("where", id=id).path}

    parent = FastAPI()
    parent.mount("/shop", app)
    agent = type(agent)(parent, base_url="http://testserver/shop")
    assert agent.data("where", id=1) == {"path": "/shop/items/1"}


def test_a_function_needs_exactly_one_route(app, tools, agent):
    def both(request: Request):
        return {"method": request.method}

    with pytest.raises(AuthorError, match="both is not one of the app's routes"):
        tools.add_route(both)
    app.api_route("/both", methods=["GET", "POST"])(both)
    with pytest.raises(AuthorError, match=r"route= one of \['GET /both', 'POST /both'\]"):
        tools.add_route(both)
    tools.add_route(both, route="POST /both")
    assert agent.data("both") == {"method": "POST"}
