"""Fixtures for the shop's tests."""

import os

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command

# Playwright keeps an event loop running in the tests' thread, where Django would then refuse every query.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"


@pytest.fixture
def shopper(db: None) -> User:
    """A user, in a shop that has its products."""
    call_command("loaddata", "products", verbosity=0)
    return User.objects.create_user("shopper")
