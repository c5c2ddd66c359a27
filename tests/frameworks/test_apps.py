"""The examples of the README and of docs/frameworks.md, each in the least site that it needs."""

import html
import json
import os
import re
import subprocess
import sys
from textwrap import indent

import pytest
from fastapi import FastAPI, Request
from fastapi.responses import HTMLResponse
from fastapi.testclient import TestClient
from flask import Flask, render_template_string

from support.frameworks import SNIPPETS

ADD = {"name": "add", "arguments": {"a": 2, "b": 3}}
SETTINGS = """
SECRET_KEY = "only for this test"
ALLOWED_HOSTS = ["testserver"]
ROOT_URLCONF = "mysite.urls"
STATIC_URL = "/static/"
INSTALLED_APPS = [f"django.contrib.{name}" for name in ("auth", "contenttypes", "sessions", "staticfiles")]
INSTALLED_APPS += ["pywebmcp.django"]
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
]
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates"}]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
"""
DJANGO_SCRIPT = f"""
import json
import django

django.setup()
from django.contrib.auth.models import User
from django.core.management import call_command
from django.template import Context, Template
from django.test import Client, override_settings

def send(method, **params):
    message = dict(jsonrpc="2.0", id=1, method=method, params=params)
    return client.post("/mcp/", message, "application/json").json()["result"]

def names():
    return [tool["name"] for tool in send("tools/list")["tools"]]

call_command("migrate", verbosity=0)
client, user = Client(enforce_csrf_checks=True), User.objects.create_user("ada", "ada@example.com")
seen = dict(tag=Template("{{% load webmcp %}}{{% webmcp %}}").render(Context()), signed_out=names())
client.force_login(user)
seen["sum"] = send("tools/call", **{ADD})
with override_settings(ROOT_URLCONF="mysite.account_urls"):
{indent(SNIPPETS["The test client"], "    ")}
    seen.update(account=result, user=names())
    User.objects.update(is_staff=True)
    seen["missing"] = send("tools/call", name="find_account", arguments=dict(username="nobody"))
    client.logout()
    seen.update(public=names(), count=send("tools/call", name="count_accounts"))
print(json.dumps(seen))
"""
ACCOUNT_URLS = """
from django.urls import path
from .account_tools import tools

urlpatterns = [path("mcp/", tools.urls)]
"""


@pytest.fixture(scope="module")
def django_site(tmp_path_factory):
    """What the script saw. It has its own process, because a process has one set of Django settings."""
    folder = tmp_path_factory.mktemp("django")
    (folder / "mysite").mkdir()
    files = {name: code for name, code in SNIPPETS.items() if name.startswith("mysite/")}
    files |= {"mysite/settings.py": SETTINGS, "mysite/account_urls.py": ACCOUNT_URLS}
    for name, code in files.items():
        (folder / name).write_text(code)
    env = {**os.environ, "DJANGO_SETTINGS_MODULE": "mysite.settings"}
    return json.loads(subprocess.check_output([sys.executable, "-c", DJANGO_SCRIPT], cwd=folder, env=env))


def run_with_the_readmes_tool(name, app):
    tool = re.search(r"@tools\.tool.*a \+ b\n", SNIPPETS["mysite/urls.py"], re.DOTALL)[0]
    namespace = {"app": app}
    exec(SNIPPETS[name] + tool, namespace)
    return namespace["tools"]


def attribute(tag, name):
    return html.unescape(re.search(rf'{name}="(.*?)"', tag)[1])


def call(client, url, params):
    return client.post(url, json={"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})


def test_the_readmes_django_site(django_site):
    assert attribute(django_site["tag"], "data-webmcp-backend") == "/mcp/"
    assert django_site["signed_out"] == []
    assert django_site["sum"]["structuredContent"] == {"result": 5}


def test_the_guides_django_tools(django_site):
    assert django_site["account"]["structuredContent"] == {"username": "ada", "email": "ada@example.com"}
    assert (django_site["user"], django_site["public"]) == (
        ["my_account", "count_accounts"],
        ["count_accounts"],
    )
    assert django_site["missing"]["content"][0]["text"] == "No User matches the given query."
    assert django_site["count"]["structuredContent"] == {"result": 1}


def test_the_readmes_flask_site():
    app = Flask(__name__)
    app.secret_key = "only for this test"
    run_with_the_readmes_tool("Flask", app)
    app.get("/")(lambda: render_template_string("{{ webmcp() }}"))
    client = app.test_client()
    tag = client.get("/").text
    assert "modelContext" in client.get(attribute(tag, "src")).text
    url = attribute(tag, "data-webmcp-backend")
    assert "Unknown tool" in call(client, url, ADD).json["error"]["message"]
    with client.session_transaction() as session:
        session["user_id"] = 1
    assert call(client, url, ADD).json["result"]["structuredContent"] == {"result": 5}


def test_the_readmes_fastapi_site():
    app = FastAPI()
    tools = run_with_the_readmes_tool("FastAPI", app)

    @app.get("/", response_class=HTMLResponse)
    def index(request: Request):
        return tools.script_tag(request)

    client = TestClient(app)
    tag = client.get("/").text
    assert "modelContext" in client.get(attribute(tag, "src")).text
    result = call(client, attribute(tag, "data-webmcp-backend"), ADD).json()["result"]
    assert result["structuredContent"] == {"result": 5}


def test_the_guides_fastapi_route():
    namespace = {}
    exec(SNIPPETS["notes_api.py"], namespace)
    client = TestClient(namespace["app"])
    assert "Unknown tool" in call(client, "/mcp", {"name": "list_notes"}).json()["error"]["message"]
    client.cookies["session"] = "a secret"
    result = call(client, "/mcp", {"name": "list_notes"}).json()["result"]
    assert result["structuredContent"] == {"result": ["Buy tea"]}
