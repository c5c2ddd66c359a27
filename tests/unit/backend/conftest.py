"""A Django site and a Flask app behind one interface, each with its framework's token check turned on."""

import json
from types import ModuleType, SimpleNamespace

import django
import flask
import flask_wtf
import pytest
from asgiref.sync import async_to_sync
from django.conf import settings
from django.core.management import call_command
from django.test import AsyncClient, Client, override_settings
from django.urls import path

import pywebmcp.django
import pywebmcp.flask


@pytest.fixture(scope="module")
def django_project(tmp_path_factory):
    if settings.configured:
        return
    database = tmp_path_factory.mktemp("django") / "db.sqlite3"
    settings.configure(
        SECRET_KEY="test",
        ALLOWED_HOSTS=["localhost", "testserver", "127.0.0.1"],
        INSTALLED_APPS=[f"django.contrib.{app}" for app in ("auth", "contenttypes", "sessions")],
        DATABASES={
            "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": database, "ATOMIC_REQUESTS": True}
        },
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.auth.middleware.LoginRequiredMiddleware",
        ],
        CSRF_USE_SESSIONS=True,
        CSRF_COOKIE_HTTPONLY=True,
        LOGGING_CONFIG=None,
    )
    django.setup()
    call_command("migrate", verbosity=0)


class Site:
    """`verdict` is what the set's rule returns."""

    verdict = True

    def allow(self, request):
        return self.verdict

    def post(self, body, method="POST", content_type="application/json", **headers):
        text = body if isinstance(body, str | bytes) else json.dumps(body)
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        response = self.send(method, text, content_type, headers)
        data = response.text
        is_json = data and response.headers["Content-Type"] == "application/json"
        return SimpleNamespace(
            status=response.status_code,
            headers=response.headers,
            text=data,
            json=is_json and json.loads(data),
        )

    def request(self, method, **params):
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return self.post(message, MCP_Protocol_Version="2025-11-25").json

    def names(self):
        return [tool["name"] for tool in self.request("tools/list")["result"]["tools"]]

    def call(self, name, /, **arguments):
        return self.request("tools/call", name=name, arguments=arguments)["result"]

    def error(self, name, /, **arguments):
        result = self.call(name, **arguments)
        assert result["isError"]
        return result["content"][0]["text"]


class DjangoSite(Site):
    host = "testserver"

    def __init__(self, client_class):
        self.tools = pywebmcp.django.Tools(allow=self.allow)
        self.client = client_class(enforce_csrf_checks=True)
        self.urlconf = ModuleType("urls")
        self.urlconf.urlpatterns = [path("mcp", self.tools.urls)]

    def send(self, method, text, content_type, headers):
        def send():
            return self.client.generic(method, "/mcp", text, content_type, headers=headers)

        async def send_async():
            return await send()

        return async_to_sync(send_async)() if isinstance(self.client, AsyncClient) else send()


class FlaskSite(Site):
    host = "localhost"

    def __init__(self):
        self.tools = pywebmcp.flask.Tools(allow=self.allow)
        self.app = flask.Flask(__name__)
        self.app.secret_key = "test"
        self.tools.init_app(self.app)
        flask_wtf.CSRFProtect(self.app)
        self.client = self.app.test_client()

    def send(self, method, text, content_type, headers):
        return self.client.open("/mcp", method=method, data=text, content_type=content_type, headers=headers)


def serve_django(client_class):
    site = DjangoSite(client_class)
    with override_settings(ROOT_URLCONF=site.urlconf):
        yield site


@pytest.fixture
def wsgi_site(django_project):
    yield from serve_django(Client)


@pytest.fixture
def asgi_site(django_project):
    yield from serve_django(AsyncClient)


@pytest.fixture
def flask_site():
    return FlaskSite()


@pytest.fixture(params=["wsgi_site", "asgi_site"])
def django_site(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["wsgi_site", "asgi_site", "flask_site"])
def site(request):
    return request.getfixturevalue(request.param)
