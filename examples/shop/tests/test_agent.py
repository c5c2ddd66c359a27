"""An agent uses the shop in a real browser. Build the bundle first."""

import pytest

from pywebmcp.testing import ToolFailed


def test_an_agent_fills_the_users_cart(live_server, client, shopper, page, webmcp):
    client.force_login(shopper)
    session = {"name": "sessionid", "value": client.cookies["sessionid"].value, "url": live_server.url}
    page.context.add_cookies([session])
    page.goto(live_server.url)

    result = webmcp.call("set_quantity", sku="green-tea", quantity=3)
    assert result.data["total"] == "12.30"
    assert "place_order" in result.navigation.tools
    assert shopper.cartline_set.get().quantity == 3

    client.logout()
    with pytest.raises(ToolFailed, match="Nobody is signed in"):
        webmcp.call("open_cart")
