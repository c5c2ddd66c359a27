"""A browser takes seconds to start, so the tests of one module share a site and, where they can, a bridge."""

import pytest

from support.site import Site


@pytest.fixture(scope="module")
def site(bundle):
    site = Site(bundle)
    yield site
    site.close()
