"""What an agent can do. These functions run on the server, as the visitor whose page calls them."""

from decimal import Decimal

from django.http import HttpRequest
from django.urls import reverse
from pydantic import BaseModel, NonNegativeInt

from pywebmcp import ToolError, page
from pywebmcp.django import Tools

from . import models

tools = Tools(allow=lambda request: request.user.is_authenticated)


# The agent gets only the fields that these classes name.
class Item(BaseModel):
    sku: str
    name: str


class Product(Item):
    description: str
    price: Decimal
    stock: int


class Line(BaseModel):
    product: Item
    quantity: int
    price: Decimal


class Cart(BaseModel):
    lines: list[Line]
    total: Decimal


class Order(Cart):
    number: int


def cart_of(request: HttpRequest) -> models.Order:
    """`allow` hides a tool. Those for buying are public and refuse here, so that an agent learns why."""
    if not request.user.is_authenticated:
        url = request.build_absolute_uri(reverse("sign_in"))
        raise ToolError(f"The user is signed out. Ask them to sign in at {url}, and then try again.")
    return models.Order.objects.cart_of(request.user)


@tools.tool(public=True, annotations={"readOnlyHint": True})
def search_products(query: str = "") -> list[Product]:
    """Find products, with their stock and prices in US dollars.

    Args:
        query: Words that the name or description must have. Leave it out to get every product.
    """
    return models.Product.objects.search(query)


@tools.tool(annotations={"readOnlyHint": True})
def get_cart(request: HttpRequest) -> Cart:
    """Read the user's cart."""
    return cart_of(request)


@tools.tool(public=True, annotations={"idempotentHint": True})
def set_quantity(request: HttpRequest, sku: str, quantity: NonNegativeInt) -> Cart:
    """Put a product in the cart, or change its quantity.

    Args:
        sku: The product's SKU, from search_products.
        quantity: How many the cart should have in all. 0 removes the product.
    """
    cart = cart_of(request)
    product = models.Product.objects.filter(sku=sku).first()
    if product is None:
        raise ToolError(f"No product has the SKU {sku}. Find it with search_products.")
    cart.set_quantity(product, quantity)
    return cart


@tools.tool(public=True, annotations={"consequentialHint": True})
def place_order(request: HttpRequest, address: str, postcode: str, total: Decimal) -> Order:
    """Buy everything in the cart, and show the user the confirmation.

    Args:
        address: The street and town to send it to.
        postcode: Five digits.
        total: The total that the user agreed to. Nothing is bought if the cart costs anything else.
    """
    order = cart_of(request)
    order.place(address, postcode, total)
    page.navigate(reverse("order", args=[order.number]))
    return order


@tools.tool(annotations={"readOnlyHint": True})
def list_orders(request: HttpRequest) -> list[Order]:
    """List the user's orders, newest first."""
    return models.Order.objects.placed_by(request.user)
