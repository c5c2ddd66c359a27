"""Fixtures for the shop's tests."""

import os

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client

# Playwright keeps an event loop running in the tests' thread, where Django would then refuse every query.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"


@pytest.fixture(autouse=True)
def shopper(db: None, client: Client) -> User:
    """The user that `client` is signed in as, in a shop that has its products."""
    call_command("loaddata", "products", verbosity=0)
    user = User.objects.create_user("shopper")
    client.force_login(user)
    return user
