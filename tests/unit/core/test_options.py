"""Merging the sources of options."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pywebmcp.core import options
from support.site import TESTS
from support.strategies import json_values

CASES = json.loads((TESTS / "cases/options.json").read_bytes())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_options_have_the_same_precedence_as_in_the_loader(case):
    read = options.read(case.get("window"), case.get("attributes", {}), case.get("argument"))
    tab, iframe = (server if server.enabled and not read.errors else None for server in read.servers.values())
    assert (tab and tab.channel) == case["tabChannel"]
    assert (iframe and iframe.channel) == case["iframeChannel"]
    assert (iframe and iframe.allowed and sorted(iframe.allowed.origins)) == case["iframeOrigins"]
    assert read.warnings == []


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
def test_arbitrary_options_never_allow_every_origin_without_a_wildcard(window, attributes, argument):
    allowed = options.read(window, attributes, argument).servers["iframeServer"].allowed
    assert "*" in str([window, attributes, argument]) or "https://stranger.test" not in (allowed or ())
