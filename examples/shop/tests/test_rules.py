"""The server enforces the shop's rules, whatever a tool or a page sends."""

from decimal import Decimal

import pytest
from django.contrib.auth.models import User
from django.test import Client

from shop.models import Order, Product


@pytest.fixture(autouse=True)
def signed_in(client, shopper):
    client.force_login(shopper)


def set_quantity(client, sku, quantity):
    return client.post("/api/cart/", {"sku": sku, "quantity": quantity}, "application/json")


def checkout_form(client):
    version = client.get("/cart/").context["cart"].version
    return {"address": "1 High Street", "postcode": "12345", "cart_version": version}


def stock(sku):
    return Product.objects.get(sku=sku).stock


@pytest.mark.parametrize(
    ("sku", "quantity", "error"),
    [
        ("teapot", 3, "Teapot: only 2 in stock."),
        ("teapot", 10**30, "Teapot: only 2 in stock."),
        ("mint-tea", 1, "Mint tea is sold out."),
        ("teapot", -1, "quantity: Ensure this value is greater than or equal to 0."),
        ("teapot", 1.5, "quantity: Enter a whole number."),
        ("coffee", 1, "sku: No product has the SKU coffee."),
    ],
)
def test_a_bad_change_is_refused(client, sku, quantity, error):
    response = set_quantity(client, sku, quantity)
    assert (response.status_code, response.json()) == (400, {"error": error})
    assert client.get("/api/cart/").json() == {"lines": [], "total": "0.00"}


@pytest.mark.parametrize("body", ["{", "[]"])
def test_the_body_must_be_a_json_object(client, body):
    assert "JSON" in client.post("/api/cart/", body, "application/json").json()["error"]


def test_the_pages_add_up_to_the_stock_and_remove(client):
    for _ in range(3):
        page = client.post("/cart/add/", {"sku": "teapot", "quantity": 1}, follow=True)
    assert "Teapot: only 2 in stock." in page.text
    assert "Total: $69.80" in page.text
    page = client.post("/cart/change/", {"sku": "teapot", "quantity": 0}, follow=True)
    assert "Your cart is empty." in page.text


def test_a_change_needs_the_csrf_token(shopper):
    client = Client(enforce_csrf_checks=True)
    client.force_login(shopper)
    assert set_quantity(client, "teapot", 1).status_code == 403


def test_a_form_that_is_sent_twice_buys_once(client):
    set_quantity(client, "green-tea", 3)
    form = checkout_form(client)
    assert [client.post("/cart/", form).status_code for _ in range(2)] == [302, 400]
    assert Order.objects.get().total == Decimal("12.30")
    assert stock("green-tea") == 37


def test_nothing_is_bought_if_one_product_has_run_out(client):
    set_quantity(client, "green-tea", 1)
    set_quantity(client, "teapot", 2)
    Product.objects.filter(sku="teapot").update(stock=1)
    assert "Teapot: only 1 in stock." in client.post("/cart/", checkout_form(client)).text
    assert (Order.objects.count(), stock("green-tea")) == (0, 40)
    assert len(client.get("/api/cart/").json()["lines"]) == 2


def test_nobody_pays_a_price_that_they_were_not_shown(client):
    set_quantity(client, "teapot", 1)
    form = checkout_form(client)
    Product.objects.filter(sku="teapot").update(price=Decimal("40.00"))
    assert "Your cart has changed, and now costs $40.00." in client.post("/cart/", form).text
    assert not Order.objects.exists()


def test_a_user_sees_only_their_own_cart_and_orders(client):
    set_quantity(client, "teapot", 1)
    client.post("/cart/", checkout_form(client))
    set_quantity(client, "strainer", 1)
    assert len(client.get("/api/orders/").json()["orders"]) == 1

    client.force_login(User.objects.create_user("other"))
    assert client.get("/api/cart/").json()["lines"] == []
    assert client.get("/api/orders/").json() == {"orders": []}
