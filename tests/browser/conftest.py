"""Waking Python takes seconds, so tests that need only an awake page share one."""

import pytest

from support.site import Site
from support.visit import Visit

LIBS = ("clients", "schemas")


@pytest.fixture(scope="session")
def _shared(browser, bundle):
    site, context = Site(bundle), browser.new_context()
    yield Visit(context.new_page(), site).open(libs=LIBS, state="awake")
    context.close()
    site.close()


@pytest.fixture
def awake(_shared):
    return _shared.restart()


@pytest.fixture
def app(request, state, browser):
    """An empty page with our tag and the libraries, once asleep and once awake."""
    if state == "awake":
        return request.getfixturevalue("awake")
    return request.getfixturevalue("visit").open(libs=LIBS)
