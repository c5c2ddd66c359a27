"""An agent and a person use the shop in a real browser."""

import pytest
from playwright.sync_api import expect

from pywebmcp.testing import ToolFailed


@pytest.fixture(autouse=True)
def open_cart(live_server, client, shopper, page):
    session = {"name": "sessionid", "value": client.cookies["sessionid"].value, "url": live_server.url}
    page.context.add_cookies([session])
    page.goto(f"{live_server.url}/cart/")


def test_an_agent_buys_while_the_user_watches(page, webmcp):
    webmcp.call("set_quantity", sku="green-tea", quantity=1)
    page.get_by_label("Street and town").fill("1 High Street")
    total = webmcp.call("set_quantity", sku="green-tea", quantity=3).data["total"]
    expect(page.get_by_text("Total: $12.30")).to_be_visible()
    expect(page.get_by_label("Street and town")).to_have_value("1 High Street")

    with pytest.raises(ToolFailed, match="Teapot: only 2 in stock"):
        webmcp.call("set_quantity", sku="teapot", quantity=3)
    with pytest.raises(ToolFailed, match="A postcode has five digits"):
        webmcp.call("place_order", address="1 High Street", postcode="123", total=total)
    order = webmcp.call("place_order", address="1 High Street", postcode="12345", total=total).data
    expect(page.get_by_role("heading")).to_have_text(f"Order {order['number']} is placed")


def test_signed_out_an_agent_is_told_so(client, page, webmcp):
    assert "list_orders" in webmcp.tools()
    client.logout()  # As in another tab.
    with pytest.raises(ToolFailed, match="The user is signed out"):
        webmcp.call("place_order", address="1 High Street", postcode="12345", total="4.10")

    page.get_by_role("link", name="Tea shop").click()
    expect(page.get_by_role("link", name="Sign in")).to_be_visible()
    with pytest.raises(ToolFailed, match="The user is signed out"):
        webmcp.call("place_order", address="1 High Street", postcode="12345", total="4.10")


def test_on_a_phone_an_error_is_in_view_and_the_form_can_be_corrected(page):
    page.set_viewport_size({"width": 360, "height": 400})
    page.get_by_role("link", name="Tea shop").click()
    page.get_by_label("Add to cart: Teapot").click()
    page.get_by_label("Quantity of Teapot").fill("2")
    page.get_by_label("Street and town").fill("1 High Street")
    page.get_by_label("Postcode").fill("123")
    page.get_by_role("button", name="Place order").click()
    expect(page.get_by_role("alert")).to_be_focused()
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)

    page.get_by_label("Postcode").fill("12345")
    page.get_by_role("button", name="Place order").click()
    expect(page.get_by_text("2 \N{MULTIPLICATION SIGN} Teapot")).to_be_visible()


def test_the_typed_address_survives_adding_a_product_and_changing_a_quantity(page):
    page.get_by_role("link", name="Tea shop").click()
    page.get_by_label("Add to cart: Teapot").click()
    page.wait_for_url("**/cart/")
    page.get_by_label("Street and town").fill("1 High Street")
    page.get_by_role("link", name="Tea shop").click()
    page.get_by_label("Add to cart: Green tea").click()
    expect(page.get_by_label("Street and town")).to_have_value("1 High Street")

    page.get_by_label("Quantity of Teapot").fill("0")
    page.get_by_role("button", name="Update").click()
    expect(page.get_by_text("Total: $4.10")).to_be_visible()
    expect(page.get_by_label("Street and town")).to_have_value("1 High Street")
