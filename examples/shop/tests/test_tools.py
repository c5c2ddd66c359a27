"""The tools, called as the page calls them. This needs no browser."""

import pytest
from django.contrib.auth.models import User

from shop.models import Order, Product

ORDER = {"address": "1 High Street", "postcode": "12345", "total": "69.80"}


def send(client, method, **params):
    message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    headers = {"MCP-Protocol-Version": "2025-11-25"}
    return client.post("/mcp/", message, "application/json", headers=headers).json()


def call(client, name, **arguments):
    return send(client, "tools/call", name=name, arguments=arguments)["result"]


def refusal(result):
    assert result["isError"]
    return result["content"][0]["text"]


def test_an_agent_buys_once_and_gets_the_orders_number(client):
    call(client, "set_quantity", sku="teapot", quantity=2)
    order = call(client, "place_order", **ORDER)["structuredContent"]
    assert order["number"] == Order.objects.get(placed=True).number
    assert Product.objects.get(sku="teapot").stock == 0
    assert "Your cart is empty." in refusal(call(client, "place_order", **ORDER))

    Product.objects.update(price=1)
    assert call(client, "list_orders")["structuredContent"] == {"result": [order]}


@pytest.mark.parametrize(
    ("sku", "quantity", "reason"),
    [
        ("teapot", 3, "Teapot: only 2 in stock."),
        ("mint-tea", 1, "Mint tea: sold out."),
        ("teapot", -1, "greater than or equal to 0"),
        ("coffee", 1, "No product has the SKU coffee."),
    ],
)
def test_a_bad_quantity_is_refused(client, sku, quantity, reason):
    assert reason in refusal(call(client, "set_quantity", sku=sku, quantity=quantity))
    assert call(client, "get_cart")["structuredContent"] == {"lines": [], "total": "0.00"}


@pytest.mark.parametrize(
    ("change", "teapots", "reason"),
    [
        ({"postcode": "123"}, 2, "A postcode has five digits."),
        ({"address": " "}, 2, "Give a street and town."),
        ({"total": "69.80"}, 2, "Your cart costs $73.90, not $69.80."),
        ({}, 1, "Teapot: only 1 in stock."),
    ],
)
def test_a_refused_order_says_why_and_buys_nothing(client, change, teapots, reason):
    call(client, "set_quantity", sku="green-tea", quantity=1)
    call(client, "set_quantity", sku="teapot", quantity=2)
    Product.objects.filter(sku="teapot").update(stock=teapots)
    assert reason in refusal(call(client, "place_order", **ORDER | {"total": "73.90"} | change))
    assert Product.objects.get(sku="green-tea").stock == 40
    assert call(client, "get_cart")["structuredContent"]["total"] == "73.90"


def test_signed_out_an_agent_can_only_search(client):
    call(client, "set_quantity", sku="teapot", quantity=2)
    client.logout()
    listed = {tool["name"] for tool in send(client, "tools/list")["result"]["tools"]}
    assert listed == {"search_products", "set_quantity", "place_order"}
    assert call(client, "search_products", query="iron pot")["structuredContent"]["result"][0]["stock"] == 2
    assert "signed out" in refusal(call(client, "set_quantity", sku="teapot", quantity=1))
    assert "sign in at http://testserver/sign-in/" in refusal(call(client, "place_order", **ORDER))
    assert "error" in send(client, "tools/call", name="list_orders")
    assert not Order.objects.filter(placed=True)


def test_nothing_of_one_user_reaches_another(client):
    call(client, "set_quantity", sku="teapot", quantity=2)
    number = call(client, "place_order", **ORDER)["structuredContent"]["number"]
    call(client, "set_quantity", sku="strainer", quantity=1)
    listed = send(client, "tools/list")

    client.force_login(User.objects.create_user("other"))
    assert send(client, "tools/list") == listed
    assert call(client, "get_cart")["structuredContent"]["lines"] == []
    assert call(client, "list_orders")["structuredContent"] == {"result": []}
    assert client.get(f"/orders/{number}/").status_code == 404
