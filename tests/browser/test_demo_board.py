"""The demo's board and its Python search, without the rest of the demo's page."""

import pytest

from pywebmcp.testing import ToolFailed, WebMCP
from support.site import ROOT
from support.visit import shared_visit

DEMO = ROOT / "py_src/pywebmcp/devtools/demo/page"
COMPOSED, DECOMPOSED = "Pour l\u2019\u00e9t\u00e9.", "un the\u0301 vert"

# A search, and the only note that it finds.
SEARCHES = [
    ("pasport", "Renew the passport before June"),
    ("library books", "Return the library books"),
    ("june  renew", "Renew the passport before June"),
    ("oil chian", "Oil the bicycle chain"),
    ("zoe", "Call Zoë"),
    ("ZOË", "Call Zoë"),
    ("tomátoes", "Water the tomatoes"),
    ("milk", "milk/eggs"),
    ("EGGS", "milk/eggs"),
    ("mlik", "milk/eggs"),
    ("e-bok", "Buy an e-book"),
    ("c++", "Learn (C++)"),
    ("\u00e9t\u00e9", COMPOSED),
    ("E\u0301TE\u0301", COMPOSED),
    ("th\u00e9 vert", DECOMPOSED),
    ("FUSS", "Fußball"),
    ("牛奶", "明天去买牛奶和鸡蛋"),
    ("买", "明天去买牛奶和鸡蛋"),
    ("パン", "駅でパンを買う"),
    ("ﾊﾟﾝ", "駅でパンを買う"),
    ("우유", "우유를 사다"),
    ("दूध", "कल दूध/अंडे लाना"),
]


@pytest.fixture(scope="module")
def board(browser, bundle):
    with shared_visit(browser, bundle) as visit:
        for name in ("board.js", "tools.py"):
            visit.site.add(name, (DEMO / name).read_text("utf-8"))
        body = '<ul id="board"></ul><script type="module" src="board.js"></script>'
        board = WebMCP(visit.open(body, attributes='data-webmcp-python="tools.py"').page)
        present = {note["text"] for note in board.call("list_notes").data["notes"]}
        for text in sorted({note for _, note in SEARCHES} - present):
            board.call("add_note", text=text)
        yield board


@pytest.mark.parametrize(("words", "note"), SEARCHES)
def test_a_search_finds_and_marks_only_its_note(board, words, note):
    assert board.call("search_notes", words=words).data == {"result": [note]}
    assert board.page.locator(".found").all_text_contents() == [note]


@pytest.mark.parametrize("words", ["zebra", "passport zebra", "passport milk", "牛肉", "ハン", ".*", " "])
def test_an_absent_word_finds_nothing(board, words):
    assert board.call("search_notes", words=words).data == {"result": []}
    assert board.page.locator(".found").count() == 0


def test_an_empty_word_is_refused(board):
    with pytest.raises(ToolFailed, match="at least 1 character"):
        board.call("search_notes", words="")


def test_a_note_that_is_too_long_is_refused_with_the_limit(board):
    with pytest.raises(ToolFailed, match="the maximum is 200, and it has 201"):
        board.call("add_note", text="a" * 201)


def test_removing_a_note_twice_takes_no_other(board):
    before = board.call("list_notes").data
    note = board.call("add_note", text="Feed the cat").data
    board.call("remove_note", id=note["id"])
    with pytest.raises(ToolFailed, match=f"There is no note {note['id']}"):
        board.call("remove_note", id=note["id"])
    assert board.call("list_notes").data == before
