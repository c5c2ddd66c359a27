"""Which URI templates are accepted, and which URIs they match."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mcp.shared.uri_template import UriTemplate

from pywebmcp.core.errors import AuthorError
from pywebmcp.core.templates import REFUSED, Template

CASES = json.loads((Path(__file__).parents[2] / "cases/templates.json").read_bytes())


def kind_by_parser(uri):
    try:
        return "template" if Template(uri).has_variables else "plain"
    except AuthorError:
        return "refused"


def kind_by_expression(uri):
    return "refused" if REFUSED.search(uri) else "template" if "{" in uri else "plain"


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["uri"])
def test_a_uri_is_plain_a_template_or_refused(case):
    assert kind_by_parser(case["uri"]) == kind_by_expression(case["uri"]) == case["kind"]


def test_a_refusal_names_the_template_the_cause_and_the_fix():
    with pytest.raises(AuthorError) as caught:
        Template("a://{x}{y}")
    assert str(caught.value) == (
        'The URI template "a://{x}{y}" cannot be used: nothing separates two variables. '
        "Put text such as / between them."
    )


@pytest.mark.parametrize(
    ("template", "uri", "values"),
    [
        ("a://{x}/{y}.txt", "a://1/b%20c.txt", {"x": "1", "y": "b c"}),
        ("a://{x}", "a://1/2", None),
        ("a://{x}", "a://", None),
        ("a://{x}-{y}", "a://1-2-3", {"x": "1", "y": "2-3"}),
        ("a://{ x }/{user-id}", "a://1/2", {"x": "1", "user-id": "2"}),
        ("a://{+x}", "a://1/2?3#4", {"x": "1/2?3#4"}),
        ("a://{+x}/{y}", "a://1/2/3", {"x": "1/2", "y": "3"}),
        ("a://{+x}/{+y}", "a://1/2/3", {"x": "1", "y": "2/3"}),
        ("a://{+x}{.y}", "a://v1.0/b.txt", {"x": "v1.0/b", "y": "txt"}),
        ("a:?source={x*}", "a:?source=1/2", {"x": "1/2"}),
        ("a://s{/x,y}", "a://s/1", {"x": "1"}),
        ("a://s{/x}", "a://s", {}),
        ("a://s{/x}", "a://s/1/2", None),
        ("a://s{/x*}", "a://s/1/2", {"x": "1/2"}),
        ("a://s{.x}", "a://s.tar.gz", {"x": "tar.gz"}),
        ("a://s{;x,y}", "a://s;y=2", {"y": "2"}),
        ("a://s{;x,y}", "a://s;x;y=2", {"x": "", "y": "2"}),
        ("a://s{;x}", "a://s;z=2", None),
        ("a://s{#x}", "a://s#1/2", {"x": "1/2"}),
        ("a://{x:3}", "a://%C3%A9ab", {"x": "éab"}),
        ("a://{x:3}", "a://abcd", None),
        ("a://{x:1}/{x}", "a://c/cat", {"x": "cat"}),
        ("a://{x:1}/{x}", "a://d/cat", None),
        ("a://café/{x}", "a://café/1", {"x": "1"}),
        ("a://café/{x}", "a://caf%C3%A9/1", {"x": "1"}),
        ("a://s{?q,n}", "a://s?n=1&other=2", {"n": "1"}),
        ("a://s{?q,n}", "a://s?q=&n=1#top", {"n": "1"}),
        ("a://s{?q}", "a://s?q=c++%20%2B", {"q": "c++ +"}),
        ("a://s{?q}", "a://t?q=1", None),
        ("a://s#/route{?q}", "a://s#/route?q=1", {"q": "1"}),
        ("a://s{?q}&kind=book", "a://s?q=1&kind=book", {"q": "1"}),
        ("a://s?kind=book{&n}", "a://s?kind=book", {}),
        ("a://s?kind=book{&n}", "a://s?kind=film&n=1", None),
        ("a://s{?q}{#x}", "a://s#top", {"x": "top"}),
    ],
)
def test_matching(template, uri, values):
    assert Template(template).match(uri) == values


VALUES = st.text("aé😀 /?&=+,;#", min_size=1)


@pytest.mark.parametrize(
    "template",
    [
        "a://café/{x}/{y}",
        "a://{x,y}",
        "a://s{/x,y}",
        "a://s{.x,y}",
        "a://s{;x,y}/end",
        "a://{+x}/{y}",
        "a://{x}{#y}",
        "a://s{?x,y}",
        "a://s{?x}{&y}",
        "a://s?x={x}{&y}",
    ],
)
@given(x=VALUES, y=VALUES)
def test_matching_reverses_the_official_sdks_expansion(template, x, y):
    values = {"x": x, "y": y}
    assert Template(template).match(UriTemplate.parse(template).expand(values)) == values


PIECES = st.sampled_from([*"{}+*?&,/#;.:3x% ", "{x}", "{+y}", "{?q}", "{&n}", "{#f}", "{;p}", "{/z}"])


@given(st.lists(PIECES, max_size=6).map("".join), st.text("/ax%?=&#;"))
def test_any_text_is_refused_or_can_be_matched_against(text, uri):
    assert kind_by_parser(text) == kind_by_expression(text)
    if not REFUSED.search(text):
        template = Template(text)
        assert (template.match(uri) or {}).keys() <= template.variables
