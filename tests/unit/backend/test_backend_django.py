"""What only Django has: users, transactions, models and its own refusals."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import pytest
from django import forms
from django.apps import apps
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404, HttpRequest, HttpResponseForbidden, JsonResponse
from django.test import override_settings
from django.urls import resolve
from django.utils.translation import gettext_lazy
from mcp.types import CallToolResult
from pydantic import AliasPath, BaseModel, ConfigDict, Field
from typing_extensions import TypedDict

from pywebmcp import ToolError
from pywebmcp.core.errors import AuthorError


@pytest.fixture
def users(django_project):
    users, groups = apps.get_model("auth.User").objects, apps.get_model("auth.Group").objects
    users.create(username="ada", password="secret").groups.add(groups.create(name="staff"))
    yield users
    users.all().delete()
    groups.all().delete()


def test_the_list_follows_the_sign_in_and_no_token_is_needed(django_site, users):
    @django_site.tools.tool(allow=lambda request: request.user.is_authenticated)
    async def whoami(http: HttpRequest) -> str:
        return (await http.auser()).username

    assert django_site.names() == []
    django_site.client.force_login(users.get())
    assert django_site.names() == ["whoami"]
    assert django_site.call("whoami")["structuredContent"] == {"result": "ada"}


@pytest.mark.parametrize(
    ("error", "text"),
    [
        (PermissionDenied(), "Permission denied."),
        (PermissionDenied(gettext_lazy("Staff only.")), "Staff only."),
        (Http404("No such order."), "No such order."),
        (ValidationError(["Too few.", "Too late."]), "Too few. Too late."),
        (ValidationError({"sku": "Unknown."}), "sku: Unknown."),
    ],
)
def test_a_refusal_is_an_error_result(wsgi_site, error, text):
    @wsgi_site.tools.tool
    def refuse():
        raise error

    assert wsgi_site.error("refuse") == text


def test_an_unresolved_path_does_not_show_the_url_patterns(wsgi_site):
    wsgi_site.tools.tool("find")(lambda: resolve("/nowhere"))
    assert wsgi_site.error("find") == "Not found."


@pytest.mark.parametrize("name", ["create", "create_async"])
def test_a_call_that_fails_is_rolled_back(django_site, users, name):
    def end(how):
        if error := {"refusal": ToolError("No."), "fault": KeyError()}.get(how):
            raise error
        return {"bad result": object(), "error result": CallToolResult(content=[], is_error=True)}.get(how)

    @django_site.tools.tool
    def create(how: str):
        users.create(username=how)
        return end(how)

    @django_site.tools.tool
    async def create_async(how: str):
        await users.acreate(username=how)
        return end(how)

    for how in ("refusal", "fault", "bad result", "error result", "success"):
        assert django_site.call(name, how=how).get("isError", False) == (how != "success")
    assert sorted(user.username for user in users.all()) == ["ada", "success"]


class Group(TypedDict):
    name: str


@dataclass
class UserDataclass:
    username: str
    groups: list[Group]


class UserModel(BaseModel):
    username: str
    groups: list[Group]


class UserFromAttributes(UserModel):
    model_config = ConfigDict(from_attributes=True)


@dataclass
class Box:
    item: Any


class ModelBox(BaseModel):
    item: Any


@pytest.mark.parametrize("declared", [UserDataclass, UserModel, UserFromAttributes])
def test_models_and_querysets_go_through_the_return_type(django_site, users, declared):
    @django_site.tools.tool
    def me(request: HttpRequest) -> dict[str, declared]:
        return {"username": request.user}

    @django_site.tools.tool
    async def everyone() -> list[declared]:
        return users.all()

    django_site.client.force_login(users.get())
    ada = {"username": "ada", "groups": [{"name": "staff"}]}
    assert django_site.call("me")["structuredContent"] == {"username": ada}
    assert django_site.call("everyone")["structuredContent"] == {"result": [ada]}


def test_a_model_that_reads_attributes_itself_keeps_its_aliases(wsgi_site, users):
    class Joined(BaseModel, from_attributes=True):
        year: int = Field(validation_alias=AliasPath("date_joined", "year"))

    @wsgi_site.tools.tool
    def joined() -> Joined:
        return users.get()

    assert wsgi_site.call("joined")["structuredContent"] == {"year": users.get().date_joined.year}


@pytest.mark.parametrize(
    ("declared", "make"),
    [
        (Any, lambda users: users.get()),
        (Any, lambda users: users.values()),
        (Any, lambda users: users.none()),
        (Any, lambda users: map(lambda user: user, users.all())),  # noqa: C417
        (dict, lambda users: {"users": users.values()}),
        (dict[str, Any], lambda users: {"user": users.get()}),
        (list[dict], lambda users: users.all()),
        (list[dict], lambda users: users.values()),
        (list, lambda users: users.values_list()),
        (Box, lambda users: Box([users.get()])),
        (ModelBox, lambda users: ModelBox(item=users.get())),
    ],
)
def test_undeclared_fields_are_never_sent(wsgi_site, users, declared, make):
    @wsgi_site.tools.tool
    def dump() -> declared:
        return make(users)

    assert "Declare a return type" in wsgi_site.error("dump")


def test_a_model_is_no_return_type(wsgi_site, users):
    def everyone() -> list[users.model]: ...

    with pytest.raises(AuthorError, match="User is an ORM class"):
        wsgi_site.tools.tool(everyone)


def test_the_host_is_checked(wsgi_site):
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    assert wsgi_site.post(ping, Host="rebound.example").status == 400
    with override_settings(ALLOWED_HOSTS=["*"]):
        assert wsgi_site.post(ping, Host="rebound.example").status == 200
        with override_settings(DEBUG=True):
            assert wsgi_site.post(ping, Host="localhost.rebound.example").status == 403
            assert wsgi_site.post(ping, Host="localhost:8000").status == 200


def test_looking_for_models_does_not_use_up_an_iterator(wsgi_site):
    class Numbers(BaseModel):
        values: Iterable[int]

    wsgi_site.tools.tool("alone")(lambda: iter([1, 2]))
    wsgi_site.tools.tool("field")(lambda: Numbers(values=[1, 2]))
    assert wsgi_site.call("alone")["content"][0]["text"] == "[1,2]"
    assert wsgi_site.call("field")["content"][0]["text"] == '{"values":[1,2]}'


def test_an_excluded_field_is_not_sent_as_text_either(wsgi_site, users):
    class Account(BaseModel):
        username: str
        password: str = Field(exclude=True)

    @wsgi_site.tools.tool(structured_output=False)
    def account() -> Account:
        return users.get()

    assert wsgi_site.call("account")["content"][0]["text"] == '{"username":"ada"}'


def test_a_response_is_no_result(wsgi_site):
    @wsgi_site.tools.tool
    @login_required
    def orders(request) -> list[str]:
        return ["tea"]

    @wsgi_site.tools.tool
    def forbidden() -> list[str]:
        return HttpResponseForbidden("No.")

    def view() -> JsonResponse: ...

    wsgi_site.tools.tool("json")(lambda: JsonResponse({}))
    assert "HTTP 302 response. The user may need to sign in" in wsgi_site.error("orders")
    assert "HTTP 403 response" in wsgi_site.error("forbidden")
    assert "HTTP 200 response. A tool returns data" in wsgi_site.error("json")
    with pytest.raises(AuthorError, match="its return type is an HTTP response"):
        wsgi_site.tools.tool(view)


def test_a_forms_errors_keep_their_messages(wsgi_site):
    class Order(forms.Form):
        sku = forms.CharField()

    wsgi_site.tools.tool("order")(lambda: {"errors": Order({}).errors})
    assert wsgi_site.call("order")["content"][0]["text"] == '{"errors":{"sku":["This field is required."]}}'


def test_lazy_translations_can_describe_a_tool(wsgi_site):
    @wsgi_site.tools.tool(title=gettext_lazy("Search"), description=gettext_lazy("Find products."))
    def search(text: str = Field(description=gettext_lazy("A name."))): ...

    [tool] = wsgi_site.request("tools/list")["result"]["tools"]
    assert (tool["title"], tool["description"]) == ("Search", "Find products.")
    assert tool["inputSchema"]["properties"]["text"]["description"] == "A name."


def test_values_sends_the_columns_that_it_or_the_return_type_names(wsgi_site, users):
    @wsgi_site.tools.tool
    def by_query() -> list[dict]:
        return users.values("username")

    @wsgi_site.tools.tool
    def by_type() -> list[Group]:
        return users.get().groups.values()

    class Name(TypedDict):
        username: str

    @wsgi_site.tools.tool(structured_output=False)
    def as_text() -> list[Name]:
        return users.values()

    assert "password" not in (text := wsgi_site.call("as_text")["content"][0]["text"])
    assert "ada" in text
    assert wsgi_site.call("by_query")["structuredContent"] == {"result": [{"username": "ada"}]}
    assert wsgi_site.call("by_type")["structuredContent"] == {"result": [{"name": "staff"}]}
