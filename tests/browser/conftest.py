"""Starting Python takes seconds, so tests that only need it to be running share one page."""

import pytest

from support.visit import shared_visit

LIBS = ("clients", "schemas")


@pytest.fixture(scope="session")
def _shared_visit(browser, bundle):
    with shared_visit(browser, bundle) as visit:
        yield visit.open(libs=LIBS, state="awake")


@pytest.fixture
def awake(_shared_visit):
    """The shared page, reset, with Python running."""
    return _shared_visit.restart()


@pytest.fixture
def app(request, state, browser):
    """An empty page with our tag and the libraries, once before Python has started and once after."""
    if state == "awake":
        return request.getfixturevalue("awake")
    return request.getfixturevalue("visit").open(libs=LIBS)
