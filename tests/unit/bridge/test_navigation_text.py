"""What is read from a page, and the addresses that an agent may give."""

import json

import pytest

from pywebmcp.devtools.bridge import addresses
from pywebmcp.devtools.client import messages as client
from pywebmcp.devtools.client.navigation import Navigation, PageText


def test_messages_hold_only_what_can_be_sent_on():
    texts = [r'{"a\ud83d": ["\ud83d\ude00\ude00", NaN, 1e999, 1.5]}', "[]", "{", None, '{"method": 1}']
    assert client.decode_messages(texts) == [{"a\ufffd": ["😀\ufffd", None, None, 1.5]}]


def test_a_pages_text_is_bounded_and_cannot_add_lines():
    many = ["x" * 999] * 99
    answer = {"title": "a\nTools: b", "alerts": many, "fieldErrors": [1], "text": "", "textLength": 0}
    text = PageText.parse(json.dumps(answer))
    assert (text.alerts, text.field_errors) == (["x" * 299 + "…"] * 10, [])
    assert Navigation("http://a/", 200, text.title).describe().splitlines()[-1] == r'Title: "a\nTools: b"'
    assert PageText.parse("7") == PageText.parse(None) == PageText()


@pytest.mark.parametrize("url", ["http://b\\@a/", "http://a@b/", "/\t/b", "http://a:x/", "http://[", " "])
def test_an_ambiguous_address_is_refused(url):
    with pytest.raises(ValueError, match="is not an address"):
        addresses.resolve(url, "http://a/")


def test_files_are_confined_to_the_pages_folder(tmp_path):
    page = (tmp_path / "site/index.html").as_uri()
    references = ["more/b.html", "../b.html", "%2e%2e/b.html", "../site2/b.html"]
    inside = [addresses.is_in_folder_of(addresses.resolve(each, page), page) for each in references]
    assert inside == [True, False, False, False]
