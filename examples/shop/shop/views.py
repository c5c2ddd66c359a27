"""The shop's pages."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from .models import Order, Product


class LineForm(forms.Form):
    """A row of the cart's page, with the price that it showed."""

    product = forms.ModelChoiceField(Product.objects.all())
    price = forms.DecimalField(max_digits=8, decimal_places=2)
    quantity = forms.IntegerField(min_value=0)


def products(request: HttpRequest) -> HttpResponse:
    query = request.GET.get("query", "")
    return render(request, "shop/products.html", {"query": query, "products": Product.objects.search(query)})


@require_POST
@login_required(redirect_field_name=None)
def add_to_cart(request: HttpRequest, sku: str) -> HttpResponse:
    cart = Order.objects.cart_of(request.user)
    line = cart.lines.filter(product=sku).first()
    try:
        cart.set_quantity(get_object_or_404(Product, sku=sku), line.quantity + 1 if line else 1)
    except ValidationError as error:
        messages.error(request, error.message)
    return redirect("cart")


@never_cache
@login_required
def cart(request: HttpRequest) -> HttpResponse:
    context = {"cart": Order.objects.cart_of(request.user), "typed": request.session.get("typed")}
    return render(request, "shop/cart.html", context)


@require_POST
@login_required(redirect_field_name=None)
def checkout(request: HttpRequest, number: int) -> HttpResponse:
    """Save the quantities that the cart's page shows, and buy them if that button was pressed."""
    cart = Order.objects.cart_of(request.user)
    if cart.number != number:  # It has been placed already, as by the first click of two.
        return redirect("order", number)
    typed = request.session["typed"] = {name: request.POST.get(name, "") for name in ("address", "postcode")}
    try:
        shown_total = 0
        for row in request.POST.getlist("row"):
            form = LineForm(request.POST, prefix=row)
            if not form.is_valid():
                raise ValidationError("Each quantity must be a whole number, from 0 up.")
            line = form.cleaned_data
            cart.set_quantity(line["product"], line["quantity"])
            shown_total += line["price"] * line["quantity"]
        if "place" in request.POST:
            cart.place(typed["address"], typed["postcode"], shown_total)
            return redirect("order", number)
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
    return redirect("cart")


@never_cache
@login_required
def orders(request: HttpRequest, number: int | None = None) -> HttpResponse:
    placed = Order.objects.placed_by(request.user)
    shown = placed if number is None else [get_object_or_404(placed, number=number)]
    return render(request, "shop/orders.html", {"orders": shown, "number": number})


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Each sign-in changes the CSRF token, so the forms of an older tab end here."""
    messages.error(request, "That page was out of date, so nothing was done. Please try again.")
    return redirect("products")
