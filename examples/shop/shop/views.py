"""The shop's pages."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from .cart import Cart, place_order, set_quantity
from .forms import CheckoutForm, QuantityForm, SearchForm
from .models import Order, Product


def products(request: HttpRequest) -> HttpResponse:
    form = SearchForm(request.GET, label_suffix="")
    found = Product.objects.search(form.cleaned_data["query"]) if form.is_valid() else []
    return render(request, "shop/products.html", {"form": form, "products": found})


@require_POST
@login_required(redirect_field_name=None)
def change_cart(request: HttpRequest, adding: bool = False) -> HttpResponse:
    form = QuantityForm(request.POST)
    if form.is_valid():
        product, quantity = form.cleaned_data["sku"], form.cleaned_data["quantity"]
        if adding:
            quantity += Cart(request.user).quantity_of(product)
        try:
            set_quantity(request.user, product, quantity)
        except ValidationError as error:
            form.add_error(None, error)
    for errors in form.errors.values():
        messages.error(request, " ".join(errors))
    return redirect("cart")


@never_cache
@login_required
def cart(request: HttpRequest) -> HttpResponse:
    form = CheckoutForm(request.POST if request.method == "POST" else None, label_suffix="")
    if form.is_valid():
        try:
            order = place_order(request.user, request.POST.get("cart_version", ""), **form.cleaned_data)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, f"Order {order.pk} is placed, for ${order.total}.")
            return redirect("orders")
    context = {"cart": Cart(request.user), "form": form}
    # With status 400, a rejected form is an error to the agent.
    return render(request, "shop/cart.html", context, status=400 if form.errors else 200)


@never_cache
@login_required
def orders(request: HttpRequest) -> HttpResponse:
    return render(request, "shop/orders.html", {"orders": Order.objects.placed_by(request.user)})
