"""The rules of buying. The pages and the API both use them, so an agent can do only what a person can."""

from decimal import Decimal

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F

from .models import CartLine, Order, Product


class Cart:
    """A user's cart, as it was when this object was made."""

    def __init__(self, user: User) -> None:
        self.lines = list(CartLine.objects.filter(user=user).select_related("product").order_by("pk"))

    @property
    def total(self) -> Decimal:
        return sum((line.price * line.quantity for line in self.lines), Decimal("0.00"))

    @property
    def version(self) -> str:
        """Text that changes whenever a product, a quantity or a price does."""
        return " ".join(f"{line.product_id}:{line.quantity}:{line.price}" for line in self.lines)

    def quantity_of(self, product: Product) -> int:
        return sum(line.quantity for line in self.lines if line.product == product)


def set_quantity(user: User, product: Product, quantity: int) -> None:
    """Put that many in the cart. This reserves nothing, so `place_order` checks the stock again."""
    if quantity > product.stock:
        raise _not_enough(product)
    if quantity:
        CartLine.objects.update_or_create(user=user, product=product, defaults={"quantity": quantity})
    else:
        CartLine.objects.filter(user=user, product=product).delete()


@transaction.atomic
def place_order(user: User, cart_version: str, address: str, postcode: str) -> Order:
    """Buy the whole cart, or change nothing. `cart_version` is that of the cart which the buyer was shown."""
    # A form that is sent twice waits here, and then finds the cart empty.
    User.objects.select_for_update().get(pk=user.pk)
    cart = Cart(user)
    if not cart.lines:
        raise ValidationError("Your cart is empty.")
    if cart.version != cart_version:
        raise ValidationError(f"Your cart has changed, and now costs ${cart.total}. Check it and try again.")

    order = Order.objects.create(user=user, address=address, postcode=postcode, total=cart.total)
    for line in cart.lines:
        # One statement checks and takes the stock, so two buyers cannot both get the last one.
        available = Product.objects.filter(pk=line.product_id, stock__gte=line.quantity)
        if not available.update(stock=F("stock") - line.quantity):
            raise _not_enough(Product.objects.get(pk=line.product_id))
        order.lines.create(product=line.product, quantity=line.quantity, price=line.price)
        line.delete()
    return order


def _not_enough(product: Product) -> ValidationError:
    if not product.stock:
        return ValidationError(f"{product.name} is sold out.")
    return ValidationError(f"{product.name}: only {product.stock} in stock.")
