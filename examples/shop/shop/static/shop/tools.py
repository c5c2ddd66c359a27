"""The shop's Python tools. They run in the visitor's browser, and anyone can read this file.

Each call asks the server, with the cookies that the browser has at that moment.
"""

from decimal import Decimal
from typing import Annotated, Any

from pydantic import BaseModel, Field

from pywebmcp import ToolError, page, tool

Dollars = Annotated[Decimal, Field(description="In US dollars")]


class Product(BaseModel):
    sku: str
    name: str
    description: str
    price: Dollars
    stock: int


class Line(BaseModel):
    sku: str
    name: str
    quantity: int
    price: Annotated[Decimal, Field(description="Of one, in US dollars")]


class Cart(BaseModel):
    lines: list[Line]
    total: Dollars


class Order(Cart):
    number: int


@tool(annotations={"readOnlyHint": True})
async def search_products(query: str = "") -> list[Product]:
    """Find products, with their prices and stock.

    Args:
        query: Words that the name or description must have. Leave it out to get every product.
    """
    found = read(await page.fetch("/api/products/", params={"query": query}))
    return [Product(**product) for product in found["products"]]


@tool(annotations={"idempotentHint": True})
async def set_quantity(sku: str, quantity: Annotated[int, Field(ge=0)]) -> Cart:
    """Put a product in the cart or change its quantity, and open the cart's page.

    Args:
        sku: The product's SKU, from search_products.
        quantity: How many the cart should have in all. 0 removes the product.
    """
    cart = Cart(**read(await post("/api/cart/", {"sku": sku, "quantity": quantity})))
    page.navigate("/cart/")
    return cart


@tool
async def open_cart() -> Cart:
    """Return the cart and open its page. Unless the cart is empty, that page has the place_order tool."""
    cart = Cart(**read(await page.fetch("/api/cart/")))
    page.navigate("/cart/")
    return cart


@tool(annotations={"readOnlyHint": True})
async def list_orders() -> list[Order]:
    """List the user's orders, newest first."""
    found = read(await page.fetch("/api/orders/"))
    return [Order(**order) for order in found["orders"]]


async def post(url: str, body: dict[str, Any]) -> page.Response:
    # Django changes the token at each sign-in, so it is read for each request.
    token = await page.cookie("csrftoken") or ""
    return await page.fetch(url, "POST", json=body, headers={"X-CSRFToken": token})


def read(response: page.Response) -> Any:
    """Return a response's JSON, or give the agent the server's reason for refusing."""
    if not response.ok and response.headers.get("Content-Type") == "application/json":
        raise ToolError(response.json()["error"])
    response.raise_for_status()
    return response.json()
