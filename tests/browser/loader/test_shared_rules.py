"""The loader's side of the rules that exist in both languages. tests/unit runs the same tables on Python."""

import json

import pytest

from support.site import TESTS
from support.visit import Scenarios

scenarios = Scenarios(__file__)


def read_cases(name):
    return json.loads((TESTS / f"cases/{name}.json").read_bytes())


@pytest.fixture
def asleep(visit):
    yield visit.open()
    assert [path for path in visit.downloads if not path.endswith((".js", ".mjs"))] == []


def test_the_iframe_transport_admits_only_its_own_origin_by_default(asleep):
    cases = read_cases("origins")
    assert asleep.call(scenarios.admitEachSender, cases) == cases


def test_get_tools_converts_hints_to_booleans(asleep):
    cases = read_cases("hints")
    assert asleep.call(scenarios.listEachHint, cases) == cases


def test_a_uri_is_plain_a_template_or_refused(asleep):
    cases = read_cases("templates")

    def uris(kind):
        return [case["uri"] for case in cases if case["kind"] == kind]

    assert asleep.call(scenarios.registerEachUri, cases) == {
        "plain": uris("plain"),
        "templates": uris("template"),
        "errors": {
            uri: f'TypeError: The resource "{uri}" has a malformed or unsupported URI template.'
            for uri in uris("refused")
        },
    }
