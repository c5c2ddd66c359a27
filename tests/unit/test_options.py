"""Options, origins and URI templates as people type them."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pywebmcp.core import options
from pywebmcp.core.templates import Template
from support.strategies import json_values


def tab(typed):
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
    allowed, errors = tab(typed)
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
    (error,) = tab(typed)[1]
    assert error.startswith("data-webmcp-allowed-origins cannot be used")
    assert cause in error


@pytest.mark.parametrize(
    "origin", ["https://a.test.evil.test", "https://xa.test", "http://a.test", "null", ""]
)
def test_a_list_lets_in_no_look_alike(origin):
    assert origin not in tab("https://a.test")[0]


def test_sources_merge_key_by_key_and_the_iframe_servers_own_list_wins():
    window = {"transport": {"tabServer": {"channelId": "window"}, "iframeServer": {"channelId": "frame"}}}
    attributes = {
        "options": json.dumps({"transport": {"iframeServer": {"allowedOrigins": ["https://parent.test"]}}}),
        "channel-id": "attribute",
        "allowed-origins": "https://a.test",
    }
    read = options.read(window, attributes, {"transport": {"tabServer": {"channelId": "argument"}}})
    assert [(server.channel, *server.allowed.origins) for server in read.servers.values()] == [
        ("argument", "https://a.test"),
        ("frame", "https://parent.test"),
    ]
    assert read.errors == read.warnings == []


OPTIONS = json_values("transport", "tabServer", "iframeServer", "allowedOrigins", "channelId", "create")
ATTRIBUTES = st.dictionaries(
    st.sampled_from(["options", "allowed-origins", "channel-id", "boot", "other"]),
    st.text() | st.text("htps:/.[]a1@,* ") | OPTIONS.map(json.dumps),
)


@given(OPTIONS, ATTRIBUTES, OPTIONS)
def test_no_options_crash_or_open_a_server_to_all_unasked(window, attributes, argument):
    allowed = options.read(window, attributes, argument).servers["iframeServer"].allowed
    assert "*" in str([window, attributes, argument]) or "https://stranger.test" not in (allowed or ())


@pytest.mark.parametrize(
    ("template", "uri", "values"),
    [
        ("a://{x}/{y}.txt", "a://1/b%20c.txt", {"x": "1", "y": "b c"}),
        ("a://{x}", "a://1/2", None),
        ("a://{x}", "a://", None),
        ("a://{+x}", "a://1/2", {"x": "1/2"}),
        ("a:?source={x*}", "a:?source=1/2", {"x": "1/2"}),
        ("a://s{?q,n}", "a://s?n=1&other=2", {"n": "1"}),
    ],
)
def test_templates(template, uri, values):
    assert Template(template).match(uri) == values


@given(st.text("{}+*?&,/ax%"), st.text("/ax%?=&"))
def test_no_template_crashes(template, uri):
    values = Template(template).match(uri)
    assert all(name in template for name in values or {})
