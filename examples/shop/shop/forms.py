"""Checks what a browser sends. A tool's schema only helps the agent: a request can bypass it."""

from django import forms

from .models import Product


class SearchForm(forms.Form):
    query = forms.CharField(label="Search", required=False, max_length=100, widget=forms.SearchInput)


class QuantityForm(forms.Form):
    sku = forms.ModelChoiceField(
        Product.objects.all(), error_messages={"invalid_choice": "No product has the SKU %(value)s."}
    )
    quantity = forms.IntegerField(min_value=0)


class CheckoutForm(forms.Form):
    address = forms.CharField(label="Street and town", max_length=200)
    postcode = forms.RegexField(r"^[0-9]{5}$", error_messages={"invalid": "A postcode has five digits."})
