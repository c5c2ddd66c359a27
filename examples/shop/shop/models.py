"""Products and orders, with the rules of buying. Pages and tools both use them, so the same rules apply."""

from decimal import Decimal

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models, transaction


class ProductQuerySet(models.QuerySet):
    def search(self, query: str) -> "ProductQuerySet":
        """The products that have every word of the query in their name or description."""
        found = self.order_by("name")
        for word in query[:100].split():
            found = found.filter(models.Q(name__icontains=word) | models.Q(description__icontains=word))
        return found


class Product(models.Model):
    sku = models.SlugField(primary_key=True)
    name = models.CharField(max_length=100)
    description = models.CharField(max_length=200)
    price = models.DecimalField(max_digits=8, decimal_places=2)
    stock = models.PositiveIntegerField()

    objects = ProductQuerySet.as_manager()

    def check_stock(self, quantity: int) -> None:
        if quantity > self.stock:
            left = f"only {self.stock} in stock" if self.stock else "sold out"
            raise ValidationError(f"{self.name}: {left}.")


class OrderQuerySet(models.QuerySet):
    def cart_of(self, user: User) -> "Order":
        """The user's cart, locked until the request ends, so that two checkouts take turns."""
        return self.select_for_update().get_or_create(user=user, placed=False)[0]

    def placed_by(self, user: User) -> "OrderQuerySet":
        return self.filter(user=user, placed=True).prefetch_related("lines__product").order_by("-number")


class Order(models.Model):
    """Until it is placed, an order is its user's cart."""

    number = models.BigAutoField(primary_key=True)
    user = models.ForeignKey(User, models.PROTECT)
    placed = models.BooleanField(default=False)
    address = models.CharField(max_length=200, error_messages={"blank": "Give a street and town."})
    postcode = models.CharField(
        max_length=5,
        validators=[RegexValidator(r"^[0-9]{5}\Z", "A postcode has five digits.")],
        error_messages={"blank": "Give a postcode."},
    )

    objects = OrderQuerySet.as_manager()

    class Meta:
        constraints = (models.UniqueConstraint("user", condition=models.Q(placed=False), name="one_cart"),)

    @property
    def total(self) -> Decimal:
        return sum((line.price * line.quantity for line in self.lines.all()), Decimal("0.00"))

    def set_quantity(self, product: Product, quantity: int) -> None:
        """This reserves nothing, so `place` checks the stock again."""
        product.check_stock(quantity)
        if quantity:
            self.lines.update_or_create(product=product, defaults={"quantity": quantity})
        else:
            self.lines.filter(product=product).delete()

    @transaction.atomic
    def place(self, address: str, postcode: str, agreed_total: Decimal) -> None:
        """Buy the whole cart, or change nothing."""
        # This locks the products too, so two buyers cannot both get the last one.
        lines = self.lines.select_related("product").select_for_update().order_by("product")
        if not lines:
            raise ValidationError("Your cart is empty.")
        if self.total != agreed_total:
            raise ValidationError(f"Your cart costs ${self.total}, not ${agreed_total}. Check it first.")
        self.address, self.postcode, self.placed = address.strip(), postcode.strip(), True
        self.full_clean()
        self.save()
        for line in lines:
            line.product.check_stock(line.quantity)
            line.product.stock -= line.quantity
            line.product.save()
            line.price_paid = line.product.price
            line.save()


class Line(models.Model):
    order = models.ForeignKey(Order, models.CASCADE, related_name="lines")
    product = models.ForeignKey(Product, models.PROTECT)
    quantity = models.PositiveIntegerField()
    price_paid = models.DecimalField(max_digits=8, decimal_places=2, null=True)

    class Meta:
        ordering = ("pk",)

    @property
    def price(self) -> Decimal:
        return self.product.price if self.price_paid is None else self.price_paid
