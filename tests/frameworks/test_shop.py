"""examples/shop, with its development settings and behind WhiteNoise."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from textwrap import indent

import pytest

from support.bridge import BROWSER, COMMAND, bridge_to
from support.frameworks import SNIPPETS, bundle_path, headers_of, server
from support.site import ROOT

EXAMPLE = ROOT / "examples/shop"
PASSWORD = "only for this test"
ENV = {
    **os.environ,
    "DJANGO_SETTINGS_MODULE": "shop.production",
    "SHOP_HOST": "127.0.0.1",
    "SHOP_SECRET_KEY": "only for this test",
}
SET_UP = f"""
from django.contrib.auth.models import User
from django.core.management import call_command

call_command("makemigrations", "--check")
call_command("migrate")
call_command("loaddata", "products")
User.objects.create_user("shopper", password="{PASSWORD}")
"""
WHITENOISES_OWN_STORAGE = """
from .production import *

STORAGES["staticfiles"] = {"BACKEND": "whitenoise.storage.CompressedManifestStaticFilesStorage"}
STATIC_ROOT = BASE_DIR / "only-hashed"
WHITENOISE_SKIP_COMPRESS_EXTENSIONS = ["wasm", "bin", "whl"]  # To save time.
"""
LAUNCH_OPTIONS = """
import pytest

@pytest.fixture(scope="session")
def browser_type_launch_args():
    return {!r}
"""


def manage(folder, *arguments):
    subprocess.run([sys.executable, "manage.py", *arguments], cwd=folder, env=ENV, check=True)


@contextmanager
def deployed(folder, settings):
    manage(folder, "collectstatic", "--noinput", "--settings", settings)
    line = ["manage.py", "runserver", "127.0.0.1:0", "--noreload", "--settings", settings]
    with server(*line, cwd=folder, env=ENV) as url:
        yield url


@pytest.fixture(scope="module")
def folder(bundle, tmp_path_factory):
    """A copy of the example, with the bundle and a database, and without what running it in place leaves."""
    folder = tmp_path_factory.mktemp("example") / "shop"
    shutil.copytree(
        EXAMPLE, folder, ignore=shutil.ignore_patterns("webmcp", "staticfiles", "*.sqlite3", ".*")
    )
    shutil.copytree(bundle, folder / "shop/static/webmcp")
    manage(folder, "shell", "--command", SET_UP)
    return folder


@pytest.fixture(scope="module")
def shop(folder):
    with deployed(folder, "shop.production") as url:
        yield url


@pytest.fixture
def signed_in_profile(shop, browser_type, browser_type_launch_args, tmp_path):
    with browser_type.launch_persistent_context(tmp_path, **browser_type_launch_args) as context:
        page = context.pages[0]
        page.goto(f"{shop}/sign-in/")
        page.get_by_label("Username").fill("shopper")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        page.get_by_role("button", name="Sign out shopper").wait_for()
    return str(tmp_path)


def test_an_agent_buys_after_a_rejected_attempt(shop, signed_in_profile):
    with bridge_to(shop, "--profile", signed_in_profile) as bridge:
        (tea,) = bridge.call_tool("search_products", {"query": "green tea"}).structured_content["result"]
        assert (tea["price"], tea["stock"]) == ("4.10", 40)
        assert "Green tea: only 40 in stock." in bridge.failure("set_quantity", sku=tea["sku"], quantity=41)
        # In floats, three times 4.10 is 12.299999999999999.
        cart = json.loads(bridge.call("set_quantity", sku=tea["sku"], quantity=3))
        assert cart["total"] == "12.30"
        assert bridge.tools()["place_order"].input_schema["properties"].keys() == {"address", "postcode"}

        rejected = bridge.call_tool("place_order", {"address": "1 High Street", "postcode": "123"})
        assert rejected.is_error
        assert "postcode: A postcode has five digits." in rejected.content[-1].text
        placed = bridge.texts("place_order", address="1 High Street", postcode="12345")
        assert "Order 1 is placed, for $12.30." in placed[-1]

        assert json.loads(bridge.call("list_orders")) == [{**cart, "number": 1}]
        assert json.loads(bridge.call("search_products", query="green"))[0]["stock"] == 37
        assert "warning" not in bridge.stderr


def test_collectstatic_keeps_the_runtime_as_it_was_built(shop, folder, bundle):
    collected = folder / "staticfiles/webmcp"
    for built in bundle.glob("runtime/*/*"):
        assert (collected / built.relative_to(bundle)).read_bytes() == built.read_bytes()
    assert not (collected / "webmcp.js").exists()


def test_whitenoise_sends_the_headers_that_make_a_start_fast(shop, folder, bundle):
    hashed = json.loads((folder / "staticfiles/staticfiles.json").read_text())["paths"]
    for path, media_type in {
        "webmcp.js": "text/javascript",
        "webmcp.mjs": "text/javascript",
        bundle_path(bundle, "runtime.js"): "text/javascript",
        bundle_path(bundle, "probe.wasm"): "application/wasm",
        bundle_path(bundle, "pyodide.plain.wasm"): "application/wasm",
    }.items():
        headers = headers_of(f"{shop}/static/{hashed[f'webmcp/{path}']}")
        assert (headers.get_content_type(), headers["Content-Encoding"]) == (media_type, "gzip")
        assert "immutable" in headers["Cache-Control"]
    assert "immutable" not in headers_of(f"{shop}/static/staticfiles.json")["Cache-Control"]


def test_without_the_storage_the_error_names_the_setting(folder):
    (folder / "shop/only_hashed.py").write_text(WHITENOISES_OWN_STORAGE)
    with deployed(folder, "shop.only_hashed") as url:
        listed = subprocess.run([COMMAND, "list", url, *BROWSER], capture_output=True, text=True)
    assert listed.returncode == 1
    assert listed.stderr.count("WHITENOISE_KEEP_ONLY_HASHED_FILES") == 1
    assert listed.stderr.splitlines()[-1].startswith("pywebmcp: Python could not start.")


def test_the_examples_own_tests_pass(folder, browser_type_launch_args):
    (folder / "conftest.py").write_text(LAUNCH_OPTIONS.format(browser_type_launch_args))
    env = {name: value for name, value in os.environ.items() if not name.startswith(("PYTEST_", "DJANGO_"))}
    subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=folder, env=env, check=True)


def test_the_manual_quotes_the_example():
    quoted = {name: code for name, code in SNIPPETS.items() if name.startswith(("shop/", "tests/"))}
    assert len(quoted) == 6
    for name, code in quoted.items():
        assert indent(code, "    " if name.endswith(".html") else "") in (EXAMPLE / name).read_text("utf-8")
