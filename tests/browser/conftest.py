"""Starting Python takes seconds, so tests that only need it to be running share one page.

A test that uses `request.getfixturevalue` must also ask for `browser`. Otherwise pytest-playwright gives it
no browser's name, and starts the browsers and every shared page again.
"""

import pytest

from support.chromium import HEADLESS_SHELL
from support.visit import shared_visit

LIBS = ("clients", "schemas")


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args, pytestconfig):
    """The headless shell opens no window for each test's context, which halves the cost of one."""
    if not HEADLESS_SHELL or pytestconfig.getoption("headed"):
        return browser_type_launch_args
    return {**browser_type_launch_args, "executable_path": HEADLESS_SHELL}


@pytest.fixture(scope="session")
def _shared_visit(browser, bundle):
    with shared_visit(browser, bundle) as visit:
        yield visit.open(libs=LIBS, state="awake")


@pytest.fixture
def awake(_shared_visit):
    """The shared page, reset, with Python running."""
    return _shared_visit.restart()


@pytest.fixture(scope="session")
def _shared_native_visit(native_browser, bundle):
    with shared_visit(native_browser, bundle) as visit:
        yield visit.open(libs=LIBS, state="awake")


@pytest.fixture
def native_awake(_shared_native_visit):
    """The same in a Chromium that has its own `document.modelContext`."""
    return _shared_native_visit.restart()


@pytest.fixture
def app(request, state, browser):
    """An empty page with our tag and the libraries, once before Python has started and once after."""
    if state == "awake":
        return request.getfixturevalue("awake")
    return request.getfixturevalue("visit").open(libs=LIBS)
