"""`{% webmcp %}` and the checks, in a Django site that is set up as the manual says."""

import base64
import json
import re
import subprocess
import sys
from urllib.request import urlopen

import pytest

from support.frameworks import headers_of, server

SETTINGS = """
from pathlib import Path

SECRET_KEY = "only for this test"
ALLOWED_HOSTS = ["127.0.0.1"]
ROOT_URLCONF = "urls"
INSTALLED_APPS = ["django.contrib.staticfiles", "pywebmcp.django"]
MIDDLEWARE = ["whitenoise.middleware.WhiteNoiseMiddleware"]
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "DIRS": ["."]}]
STATIC_URL = "/static/"
STATIC_ROOT = Path("collected").absolute()
STATICFILES_DIRS = [Path("static").absolute()]
STORAGES = {"staticfiles": {"BACKEND": "whitenoise.storage.CompressedManifestStaticFilesStorage"}}
WHITENOISE_KEEP_ONLY_HASHED_FILES = True
"""
URLS = """
from types import SimpleNamespace

from django.shortcuts import render
from django.urls import include, path
from django.utils.functional import SimpleLazyObject
from pywebmcp.django import Tools

tools = Tools(allow=lambda request: True)

@tools.tool
def where() -> str:
    '''Say where this runs.'''
    return "on the server"

def home(request):
    request.user = SimpleNamespace(pk=7)
    request.csp_nonce = SimpleLazyObject(lambda: "abc")
    policy = "script-src 'nonce-abc' 'wasm-unsafe-eval'; worker-src 'self'"
    response = render(request, "home.html")
    response["Content-Security-Policy"] = policy
    return response

urlpatterns = [path("", home), path("shop/", include(([path("mcp/", tools.urls)], "shop")))]
"""
TOOLS = """
import js
from pywebmcp import tool

@tool
def thread() -> str:
    '''Say which thread this runs on.'''
    return "page" if hasattr(js, "document") else "worker"
"""


def make_site(folder, settings=SETTINGS, **files):
    files |= {
        "settings.py": settings,
        "urls.py": URLS,
        "home.html": '<!doctype html>{% load webmcp %}{% webmcp python="shop/tools.py" thread="worker" %}',
        "static/shop/tools.py": TOOLS,
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def manage(folder, *arguments):
    line = [sys.executable, "-m", "django", *arguments, "--settings", "settings"]
    return subprocess.run(line, cwd=folder, capture_output=True, text=True)


@pytest.fixture(scope="module")
def deployed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("django")
    make_site(folder)
    collected = manage(folder, "collectstatic", "--noinput")
    assert collected.returncode == 0, collected.stderr
    assert not list(folder.glob("collected/webmcp/runtime/*/boot.js"))
    line = ["-m", "django", "runserver", "127.0.0.1:0", "--noreload", "--settings", "settings"]
    with server(*line, cwd=folder) as url:
        yield url


def test_the_tag_is_filled_in_and_small(deployed):
    with urlopen(deployed) as response:
        tag = response.read().decode()
    assert 'nonce="abc"' in tag
    assert 'data-webmcp-backend="/shop/mcp/"' in tag
    assert re.search(r'data-webmcp-user="[0-9a-f]{32}"', tag)
    assert len(tag) < 2000
    headers = headers_of(deployed + re.search(r'src="(.*?)"', tag)[1])
    assert "immutable" in headers["Cache-Control"]
    assert headers["Content-Encoding"] == "gzip"


def test_python_starts_only_for_a_call_to_the_in_page_tool(deployed, native_page):
    responses = []
    native_page.context.on("response", lambda response: responses.append(response))
    native_page.goto(deployed)
    call = """async (name) => {
        const tools = await document.modelContext.getTools();
        return document.modelContext.executeTool(tools.find((tool) => tool.name === name), {});
    }"""
    names = "async () => (await document.modelContext.getTools()).map((tool) => tool.name).sort()"
    assert native_page.evaluate(names) == ["thread", "where"]
    assert "on the server" in native_page.evaluate(call, "where")
    assert not [response.url for response in responses if "boot" in response.url]
    assert "worker" in native_page.evaluate(call, "thread")
    assert not [response.url for response in responses if not response.ok and "/static/" in response.url]


def test_an_mcp_client_calls_it_too(deployed, page, webmcp):
    page.goto(deployed)
    assert webmcp.call("thread").text == "worker"


def token(expiry):
    return base64.b64encode(bytes(69) + json.dumps({"expiry": expiry}).encode()).decode()


@pytest.mark.parametrize(
    ("setting", "files", "expected"),
    [
        (f"WEBMCP_ORIGIN_TRIAL = {token(2**40)!r}", {}, []),
        ("INSTALLED_APPS.pop(0); WEBMCP_ORIGIN_TRIAL = 'TOKEN'", {}, ["E001", "W001"]),
        ("STATICFILES_FINDERS = ['django.contrib.staticfiles.finders.FileSystemFinder']", {}, ["E002"]),
        (
            f"WEBMCP_ORIGIN_TRIAL = {token(1)!r}",
            {"static/webmcp/webmcp.js": "", "static/mcp.py": URLS},
            ["E003", "E004", "W001"],
        ),
    ],
)
def test_check_reports_a_wrong_set_up(tmp_path, setting, files, expected):
    make_site(tmp_path, SETTINGS + setting, **files)
    checked = manage(tmp_path, "check")
    assert sorted(re.findall(r"\(pywebmcp\.(\w+)\)", checked.stderr)) == expected
    assert bool(checked.returncode) == bool(expected), checked.stderr


def test_collectstatic_does_not_publish_a_backend_module(tmp_path):
    make_site(tmp_path, **{"static/mcp.py": URLS})
    assert "pywebmcp.E004" in manage(tmp_path, "collectstatic", "--noinput").stderr
    assert not (tmp_path / "collected").exists()


def render(folder, tag):
    source = "{% load webmcp %}" + tag
    code = f"from django.template import *; print(Template({source!r}).render(Context()))"
    rendered = manage(folder, "shell", "-c", code)
    return rendered.stdout + rendered.stderr


def test_python_names_only_static_files(tmp_path):
    make_site(tmp_path, SETTINGS + "DEBUG = True")
    assert 'python="urls.py" is not a static file' in render(tmp_path, '{% webmcp python="urls.py" %}')


def test_the_author_chooses_among_several_sets_of_tools(tmp_path):
    make_site(tmp_path, SETTINGS + "DEBUG = True; WEBMCP_ORIGIN_TRIAL = 'token'")
    (tmp_path / "urls.py").write_text(URLS + 'urlpatterns.append(path("other/", tools.urls))')
    assert "Give the tag backend=URL" in render(tmp_path, "{% webmcp %}")
    tag = render(tmp_path, '{% webmcp backend="/other/" %}')
    assert '.js" data-webmcp-origin-trial="token" data-webmcp-backend="/other/"></script>' in tag
