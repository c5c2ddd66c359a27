"""The shop's addresses."""

from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from . import views
from .tools import tools

urlpatterns = [
    path("", views.products, name="products"),
    path("cart/", views.cart, name="cart"),
    path("cart/add/<slug:sku>/", views.add_to_cart, name="add_to_cart"),
    path("checkout/<int:number>/", views.checkout, name="checkout"),
    path("orders/", views.orders, name="orders"),
    path("orders/<int:number>/", views.orders, name="order"),
    path("sign-in/", LoginView.as_view(template_name="shop/sign_in.html"), name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("mcp/", tools.urls),
]
