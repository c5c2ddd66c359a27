"""The pages, as a person's browser sends their forms."""

import pytest
from django.test import Client

from shop.models import Order, Product

FORM = {
    "row": "teapot",
    "teapot-product": "teapot",
    "teapot-price": "34.90",
    "teapot-quantity": "2",
    "address": "1 High Street",
    "postcode": "12345",
}
PLACE = {**FORM, "place": ""}


@pytest.fixture
def checkout(client):
    """The address of the form of a cart that has one teapot."""
    return f"/checkout/{client.post('/cart/add/teapot/', follow=True).context['cart'].number}/"


def test_adding_stops_at_the_stock(client):
    pages = [client.post("/cart/add/teapot/", follow=True).text for _ in range(3)]
    assert ["Teapot: only 2 in stock." in page for page in pages] == [False, False, True]
    assert "Total: $69.80" in pages[-1]


def test_a_double_click_buys_what_the_fields_show_once_and_ends_on_the_confirmation(client, checkout):
    for _ in range(2):
        assert "is placed" in client.post(checkout, PLACE, follow=True).text
    assert str(Order.objects.get(placed=True).total) == "69.80"


def test_the_address_survives_a_change_to_the_cart(client, checkout):
    client.post(checkout, FORM)
    page = client.post("/cart/add/strainer/", follow=True).text
    assert "Total: $73.00" in page
    assert 'value="1 High Street"' in page


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"teapot-quantity": "3"}, "Teapot: only 2 in stock."),
        ({"teapot-quantity": "1.5"}, "must be a whole number"),
        ({"teapot-price": "30.00"}, "Your cart costs $69.80, not $60.00."),
    ],
)
def test_a_refused_checkout_says_why(client, checkout, change, reason):
    assert reason in client.post(checkout, PLACE | change, follow=True).text
    assert Product.objects.get(sku="teapot").stock == 2


def test_a_tab_from_before_the_last_sign_in_is_told_to_try_again(shopper, checkout):
    tab = Client(enforce_csrf_checks=True)
    tab.force_login(shopper)
    assert "That page was out of date" in tab.post(checkout, PLACE, follow=True).text
    assert not Order.objects.filter(placed=True)
