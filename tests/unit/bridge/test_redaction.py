"""What a model or a log gets to see of an address."""

import pytest

from pywebmcp.devtools.client import messages as client
from pywebmcp.devtools.client.navigation import Navigation
from pywebmcp.devtools.client.redaction import redact_url, redact_urls_in


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://a.example/orders/@me", "https://a.example/orders/@me"),
        ("https://me:p@ss@a.example/b", "https://a.example/b"),
        ("https://a.example/?token=a b#access_token=c", "https://a.example/?…#…"),
        ("https://a.example?to=me@b.example", "https://a.example?…"),
        ("https://a.example/cart;jsessionid=1/b", "https://a.example/cart;…/b"),
        ("https://a.example/#/orders/7", "https://a.example/#/orders/7"),
        ("https://a.example/#/reset?code=1", "https://a.example/#/reset?…"),
        ("https://a.example/#/access_token=1", "https://a.example/#…"),
        ("file:///site/index.html?key", "file:///site/index.html?…"),
    ],
)
def test_only_the_origin_the_path_and_a_route_are_shown(url, shown):
    assert redact_url(url) == redact_url(shown) == shown


def test_addresses_are_redacted_inside_text():
    text = 'Navigation to "http://a/?k=1.2" is interrupted by http://b/#k, at ws://u:p@c/. Why?'
    assert (
        redact_urls_in(text) == 'Navigation to "http://a/?…" is interrupted by http://b/#…, at ws://c/. Why?'
    )
    assert str(client.too_many_redirects("http://a/?k=1")).startswith("http://a/?… keeps navigating")


def test_a_navigation_keeps_its_addresses_and_describes_them_redacted():
    navigation = Navigation("http://a/login?next=1", 200, redirected_from="http://a/order?key=2")
    assert navigation.describe().splitlines()[:2] == [
        "The call led to http://a/login?… (HTTP 200).",
        "The server redirected it there from http://a/order?….",
    ]
