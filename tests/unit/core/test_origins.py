"""Lists of allowed origins, as authors write them."""

import pytest

from pywebmcp.core import options


def read_attribute(typed):
    read = options.read(None, {"allowed-origins": typed}, None)
    return read.servers["tabServer"].allowed, read.errors


@pytest.mark.parametrize(
    "typed",
    [
        "https://a.test,http://b.test:81",
        " https://a.test ,\n  http://b.test:81, ",
        "https://a.test http://b.test:81",
        "HTTPS://A.test:443/, http://b.test:81/",
    ],
)
def test_origins_mean_the_same_however_they_are_typed(typed):
    allowed, errors = read_attribute(typed)
    assert (allowed.origins, errors) == ({"https://a.test", "http://b.test:81"}, [])


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("a.test", "has no scheme"),
        ("localhost:3000", "has no scheme"),
        ("https://*.a.test", "has a wildcard"),
        ("https://a.test/app", "has a path"),
        ("https://a.test@b.test", "is not an origin"),
        ("https://a.test:port", "is not an origin"),
        ("https://ä.test", "punycode"),
        (" , ", "names no origin"),
    ],
)
def test_an_unclear_origin_is_an_error_that_names_the_attribute(typed, cause):
    (error,) = read_attribute(typed)[1]
    assert error.startswith("data-webmcp-allowed-origins cannot be used")
    assert cause in error


@pytest.mark.parametrize(
    "origin", ["https://a.test.evil.test", "https://xa.test", "http://a.test", "null", ""]
)
def test_a_similar_origin_is_not_allowed(origin):
    assert origin not in read_attribute("https://a.test")[0]
