"""examples/shop, with its development settings and behind WhiteNoise."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from support.bridge import bridge_to
from support.frameworks import server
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

call_command("check", "--fail-level", "WARNING")
call_command("makemigrations", "--check")
call_command("migrate")
call_command("loaddata", "products")
User.objects.create_user("shopper", password="{PASSWORD}")
"""
LAUNCH_OPTIONS = """
import pytest

@pytest.fixture(scope="session")
def browser_type_launch_args():
    return {!r}
"""


def manage(folder, *arguments):
    subprocess.run([sys.executable, "manage.py", *arguments], cwd=folder, env=ENV, check=True)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A copy of the example, with a database, and without what running it in place leaves."""
    folder = tmp_path_factory.mktemp("example") / "shop"
    shutil.copytree(EXAMPLE, folder, ignore=shutil.ignore_patterns("staticfiles", "*.sqlite3", ".*"))
    manage(folder, "shell", "--command", SET_UP)
    return folder


@pytest.fixture(scope="module")
def shop(folder):
    manage(folder, "collectstatic", "--noinput")
    with server("manage.py", "runserver", "127.0.0.1:0", "--noreload", cwd=folder, env=ENV) as url:
        yield url


def sign_in(page, shop):
    page.goto(f"{shop}/sign-in/")
    page.get_by_label("Username").fill("shopper")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url(f"{shop}/")


@pytest.fixture
def signed_in_profile(shop, browser_type, browser_type_launch_args, tmp_path):
    with browser_type.launch_persistent_context(tmp_path, **browser_type_launch_args) as context:
        sign_in(context.pages[0], shop)
    return str(tmp_path)


def test_an_agent_buys_after_a_rejected_attempt(shop, signed_in_profile):
    with bridge_to(shop, "--profile", signed_in_profile) as bridge:
        (tea,) = bridge.call_tool("search_products", {"query": "green tea"}).structured_content["result"]
        assert (tea["price"], tea["stock"]) == ("4.10", 40)
        assert "Green tea: only 40 in stock." in bridge.failure("set_quantity", sku=tea["sku"], quantity=41)
        # In floats, three times 4.10 is 12.299999999999999.
        cart = json.loads(bridge.call("set_quantity", sku=tea["sku"], quantity=3))
        assert cart["total"] == "12.30"

        order = {"address": "1 High Street", "postcode": "12345", "total": cart["total"]}
        assert "A postcode has five digits." in bridge.failure("place_order", **order | {"postcode": "123"})
        placed, *_, navigation = bridge.texts("place_order", **order)
        number = json.loads(placed)["number"]
        assert json.loads(placed) == {**cart, "number": number}
        assert f"{shop}/orders/{number}/ (HTTP 200)" in navigation
        assert json.loads(bridge.call("search_products", query="green"))[0]["stock"] == 37
        assert "warning" not in bridge.stderr


def test_an_older_tab_is_told_to_try_again_and_a_double_click_then_buys_once(shop, page):
    sign_in(page, shop)
    page.get_by_label("Add to cart: Teapot").click()
    page.wait_for_url("**/cart/")
    page.get_by_label("Street and town").fill("1 High Street")
    page.get_by_label("Postcode").fill("12345")
    sign_in(page.context.new_page(), shop)
    place = page.get_by_role("button", name="Place order")
    place.click()
    expect(page.get_by_role("alert")).to_contain_text("That page was out of date")

    page.goto(f"{shop}/cart/")
    page.get_by_label("Quantity of Teapot").fill("2")
    place.hover()
    # The first click's order is placed, and its answer has not arrived by the second click.
    page.route("**/checkout/*/", lambda route: None, times=1)
    with page.expect_request("**/checkout/*/") as first:
        page.mouse.down()
        page.mouse.up()
    answer = page.request.fetch(first.value, headers=first.value.all_headers(), max_redirects=0)
    assert answer.headers["location"].startswith("/orders/")
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.wait_for_url(shop + answer.headers["location"])
    expect(page.get_by_text("2 \N{MULTIPLICATION SIGN} Teapot")).to_be_visible()
    page.goto(f"{shop}/orders/")
    expect(page.get_by_text("Teapot")).to_have_count(1)


def test_the_examples_own_tests_pass(folder, browser_type_launch_args):
    (folder / "conftest.py").write_text(LAUNCH_OPTIONS.format(browser_type_launch_args))
    env = {name: value for name, value in os.environ.items() if not name.startswith(("PYTEST_", "DJANGO_"))}
    subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=folder, env=env, check=True)
