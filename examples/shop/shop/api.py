"""The JSON endpoints that static/shop/tools.py calls. They use the pages' session and CSRF check."""

import json
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods

from .cart import Cart, set_quantity
from .forms import QuantityForm, SearchForm
from .models import CartLine, Order, OrderLine, Product

Json = dict[str, Any]
View = Callable[[HttpRequest], JsonResponse]


def endpoint(*, needs_user: bool) -> Callable[[Callable[[HttpRequest], Json]], View]:
    """Send what a function returns as JSON, in which a Decimal is a string, and a refusal as `error`."""

    def decorate(function: Callable[[HttpRequest], Json]) -> View:
        @never_cache
        @wraps(function)
        def view(request: HttpRequest) -> JsonResponse:
            # login_required would redirect, and the tool could not tell the agent why.
            if needs_user and not request.user.is_authenticated:
                return JsonResponse({"error": "Nobody is signed in. Ask the user to sign in."}, status=403)
            try:
                return JsonResponse(function(request))
            except ValidationError as error:
                return JsonResponse({"error": " ".join(error.messages)}, status=400)

        return view

    return decorate


@require_GET
@endpoint(needs_user=False)
def products(request: HttpRequest) -> Json:
    found = Product.objects.search(_cleaned(SearchForm(request.GET))["query"])
    return {"products": list(found.values("sku", "name", "description", "price", "stock"))}


@require_http_methods(["GET", "POST"])
@endpoint(needs_user=True)
def cart(request: HttpRequest) -> Json:
    if request.method == "POST":
        change = _cleaned(QuantityForm(_body(request)))
        set_quantity(request.user, change["sku"], change["quantity"])
    current = Cart(request.user)
    return {"lines": _lines(current.lines), "total": current.total}


@require_GET
@endpoint(needs_user=True)
def orders(request: HttpRequest) -> Json:
    return {
        "orders": [
            {"number": order.pk, "lines": _lines(order.lines.all()), "total": order.total}
            for order in Order.objects.placed_by(request.user)
        ]
    }


def _body(request: HttpRequest) -> Json:
    try:
        body = json.loads(request.body)
    except ValueError as error:
        raise ValidationError(f"The body is not JSON: {error}") from error
    if not isinstance(body, dict):
        raise ValidationError("The body must be a JSON object.")
    return body


def _cleaned(form: forms.Form) -> Json:
    if not form.is_valid():
        raise ValidationError([f"{name}: {' '.join(errors)}" for name, errors in form.errors.items()])
    return form.cleaned_data


def _lines(lines: Iterable[CartLine | OrderLine]) -> list[Json]:
    return [
        {"sku": line.product_id, "name": line.product.name, "quantity": line.quantity, "price": line.price}
        for line in lines
    ]
