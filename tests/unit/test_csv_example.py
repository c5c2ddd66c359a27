"""The CSV example's reading and querying, which need no page."""

import importlib
import sys
from pathlib import Path

import pytest

from pywebmcp import ToolError

EXAMPLE = Path(__file__).parents[2] / "examples" / "csv"
CLEAN = {"item": ["tea", "jam"], "price": [1.5, 1200.25]}


@pytest.fixture(scope="module", autouse=True)
def importable():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(EXAMPLE)
        yield
    for name in ("columns", "spreadsheet", "database"):
        sys.modules.pop(name, None)


def read(content, **options):
    spreadsheet = importlib.import_module("spreadsheet")
    return spreadsheet.read(
        content.encode() if isinstance(content, str) else content, spreadsheet.Options(**options)
    )


def values(content, **options):
    return {column.name: column.values for column in read(content, **options).columns}


@pytest.fixture
def sample():
    return importlib.import_module("database").Database(
        "sample.csv", read((EXAMPLE / "sample.csv").read_bytes())
    )


@pytest.mark.parametrize(
    "content",
    [
        "item,price\ntea,1.5\njam,1200.25",
        '\ufeff"item","price"\r\ntea,$1.50\r\njam,"$1,200.25"\r\n',
        "item;price\rtea;1,5\rjam;1.200,25\r",
        "item\tprice\ntea\t1,5\njam\t1\u00a0200,25\n",
        "sep=|\nitem|price\ntea|1.5\njam|1'200.25\n",
        "Prices, in full;\n;\nitem;price\ntea;1,5\n;\n\njam;1200,25\n;\n",
        "Prices\n\nitem, price,\ntea, 1.5,\njam, 1200.25,\n\nSource: us\n",
        ",item,price\n,tea,1.5\n,item,price\n,jam,1200.25\n,Total,1201.75\n",
        "item,price\n,(EUR)\ntea,1.5\njam,1200.25\n",
    ],
)
def test_a_file_as_spreadsheets_save_it_gives_the_clean_table(content):
    assert values(content) == CLEAN


def test_the_sample_says_what_was_left_out(sample):
    assert sample.summary.notes == [
        "Left out line 1 (above the header): Bakery sales, first quarter (made-up figures)",
        "Left out line 16 (a total): Total 2434 7.239,20 €",
    ]
    answer = sample.query("SELECT count(*), sum(Units), round(sum(Revenue), 2), max(Date) FROM data", 9)
    assert answer.rows == [[10, 2434, 7239.2, "2026-03-16"]]


@pytest.mark.parametrize(
    ("cells", "options", "expected", "note"),
    [
        (["01234", "50667", "69001"], {}, ["01234", "50667", "69001"], ""),
        (["1234567890123456789"], {}, ["1234567890123456789"], ""),
        (["(5)", "\u22126", "n/a", "#DIV/0!"], {}, [-5, -6, None, None], ""),
        (["5%", "7,5 %"], {}, [5, 7.5], "In %."),
        (["$5", "€6"], {}, ["$5", "€6"], "'€6' on line 3 is not in $"),
        (["1", "2", "about 3"], {}, ["1", "2", "about 3"], "'about 3' on line 4 is not a number"),
        (["1.234"], {}, ["1.234"], "could be 1.234 or 1234. Choose the decimal mark"),
        (["1.234"], {"decimal_mark": ","}, [1234], ""),
        (["01/02/2024"], {}, ["01/02/2024"], "could be 2024-02-01 or 2024-01-02. Choose the date order"),
        (["01/02/2024"], {"date_order": "month"}, ["2024-01-02"], ""),
        (["01/02/2024", "13/02/2024 9:30"], {}, ["2024-02-01", "2024-02-13 09:30:00"], ""),
    ],
)
def test_a_column_is_read_one_way_or_kept_as_text_with_the_reason(cells, options, expected, note):
    column = read("key;value\n" + "".join(f"k;{cell}\n" for cell in cells), **options).columns[1]
    assert column.values == expected
    assert note in column.note if note else not column.note


def test_every_column_gets_a_name_of_its_own():
    assert list(values(',a,A,"b\nc"\nw,x,y,z')) == ["column_1", "a", "A_3", "b c"]


def test_options_settle_what_the_file_does_not():
    assert values("1,é\n2,b".encode("cp1252"), encoding="cp1252", header_line=0) == {
        "column_1": [1, 2],
        "column_2": ["é", "b"],
    }
    assert values("By,me\nitem,price\ntea,1.5\njam,1200.25", header_line=2) == CLEAN


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (";;\n\n", "This file is empty"),
        ("a\né".encode("cp1252"), "not UTF-8 text. Choose its encoding"),
        (b"PK\x03\x04", "This is a workbook"),
        ("tea,1.5\njam,2", "Line 1 should name the columns, but holds '1.5'"),
        ("a,b\n1,2\n3,4\n5,6,7", "Line 4 has 3 cells, but the header on line 1 has 2"),
        ('a,b\n1,"open\n2,x', "The row on line 2 cannot be read"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(content, message):
    with pytest.raises(importlib.import_module("spreadsheet").UnreadableFile, match=message):
        read(content)


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("DELETE FROM data", "can only be read"),
        ("ATTACH ':memory:' AS other", "can only be read"),
        ("SELECT 1; DROP TABLE data", "one statement at a time"),
        ("SELECT price FROM data", 'no such column: price. The table is data."Date", "Shop"'),
        ("-- nothing", "There is no query here"),
    ],
)
def test_a_query_that_cannot_run_says_why_and_changes_nothing(sample, sql, message):
    with pytest.raises(ToolError, match=message):
        sample.query(sql, 9)
    assert sample.query("SELECT count(*) FROM data", 9).rows == [[10]]


def test_an_endless_query_is_stopped(sample, monkeypatch):
    monkeypatch.setattr("database.TIMEOUT_SECONDS", 0)
    with pytest.raises(ToolError, match="Ask for less"):
        sample.query("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n", 9)


def test_an_answer_is_cut_at_the_limit_and_fits_json(sample):
    answer = sample.query("SELECT x'ff', 1e999 FROM data", 1)
    assert (answer.rows, answer.truncated) == ([["ff", "inf"]], True)
