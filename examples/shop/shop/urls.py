"""The shop's addresses."""

from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from . import api, views

urlpatterns = [
    path("", views.products, name="products"),
    path("cart/", views.cart, name="cart"),
    path("cart/add/", views.change_cart, {"adding": True}, name="add_to_cart"),
    path("cart/change/", views.change_cart, name="change_cart"),
    path("orders/", views.orders, name="orders"),
    path("sign-in/", LoginView.as_view(template_name="shop/sign_in.html"), name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("api/products/", api.products),
    path("api/cart/", api.cart),
    path("api/orders/", api.orders),
]
