"""Products, carts and orders. Money is a Decimal everywhere, and is added up in Python."""

from decimal import Decimal

from django.contrib.auth.models import User
from django.db import models


class ProductQuerySet(models.QuerySet):
    def search(self, query: str) -> "ProductQuerySet":
        """The products that have every word of the query in their name or description."""
        found = self.order_by("name")
        for word in query.split():
            found = found.filter(models.Q(name__icontains=word) | models.Q(description__icontains=word))
        return found


class Product(models.Model):
    sku = models.SlugField(primary_key=True)
    name = models.CharField(max_length=100)
    description = models.CharField(max_length=200)
    price = models.DecimalField(max_digits=8, decimal_places=2)
    stock = models.PositiveIntegerField()

    objects = ProductQuerySet.as_manager()


class CartLine(models.Model):
    user = models.ForeignKey(User, models.CASCADE)
    product = models.ForeignKey(Product, models.CASCADE)
    quantity = models.PositiveIntegerField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["user", "product"], name="one_line_per_product"),)

    @property
    def price(self) -> Decimal:
        return self.product.price


class OrderQuerySet(models.QuerySet):
    def placed_by(self, user: User) -> "OrderQuerySet":
        """A user's orders with their lines, newest first."""
        return self.filter(user=user).prefetch_related("lines__product").order_by("-pk")


class Order(models.Model):
    user = models.ForeignKey(User, models.PROTECT)
    address = models.CharField(max_length=200)
    postcode = models.CharField(max_length=5)
    total = models.DecimalField(max_digits=12, decimal_places=2)

    objects = OrderQuerySet.as_manager()


class OrderLine(models.Model):
    order = models.ForeignKey(Order, models.CASCADE, related_name="lines")
    product = models.ForeignKey(Product, models.PROTECT)
    quantity = models.PositiveIntegerField()
    # The price that was paid. The product's own may change later.
    price = models.DecimalField(max_digits=8, decimal_places=2)
