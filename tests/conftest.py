"""The bundle, a site that serves it, and the browsers of playwright.config.py."""

import os
import runpy
from pathlib import Path

import pytest
from hypothesis import settings

from pywebmcp.devtools.builder.assemble import assemble
from support.chromium import LOW_CPU_FLAGS
from support.site import ROOT, Site
from support.visit import Visit

SETUPS = runpy.run_path(str(ROOT / "playwright.config.py"))["SETUPS"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def launch_options(name):
    return {**SETUPS[name], "args": [*SETUPS[name].get("args", ()), *LOW_CPU_FLAGS]}


@pytest.fixture(scope="session")
def bundle(tmp_path_factory):
    """The folder of a build of this checkout. The builder's cache shares the work between workers."""
    folder = tmp_path_factory.mktemp("bundle")
    assemble().write(folder)
    return folder


@pytest.fixture
def site(bundle):
    site = Site(bundle)
    yield site
    site.close()


@pytest.fixture(scope="session")
def test_data():
    """The folder with the MCP schemas and the JSON Schema Test Suite."""
    folder = os.environ.get("PYWEBMCP_TEST_DATA")
    if not folder:
        pytest.skip("PYWEBMCP_TEST_DATA is not set")
    return Path(folder).resolve(strict=True)


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    return {**browser_type_launch_args, **launch_options("plain")}


@pytest.fixture(scope="session")
def native_browser(browser_type, browser_type_launch_args):
    browser = browser_type.launch(**{**browser_type_launch_args, **launch_options("native")})
    yield browser
    browser.close()


@pytest.fixture
def native_page(native_browser):
    """A page in a Chromium that has its own `document.modelContext`."""
    context = native_browser.new_context()
    yield context.new_page()
    context.close()


@pytest.fixture
def page_with_back_forward_cache(browser_type, browser_type_launch_args):
    """Playwright turns that cache off, and cannot follow a page into it. The headless shell has none."""
    options = {**browser_type_launch_args, **launch_options("plain")}
    with browser_type.launch(**options, ignore_default_args=["--disable-back-forward-cache"]) as browser:
        yield browser.new_page()


@pytest.fixture(params=["asleep", "awake"])
def state(request):
    """Runs a test twice: before Python has started ("asleep"), and after ("awake")."""
    return request.param


@pytest.fixture
def visit(page, site):
    return Visit(page, site)


@pytest.fixture
def native_visit(native_page, site):
    return Visit(native_page, site)
