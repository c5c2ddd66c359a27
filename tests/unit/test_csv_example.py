"""The CSV example's reading and querying, which need no page."""

import asyncio
import importlib
import random
import sys
from pathlib import Path

import pytest

from pywebmcp import ToolError

EXAMPLE = Path(__file__).parents[2] / "examples" / "csv"
CASES = Path(__file__).parents[1] / "cases" / "csv"
CLEAN = {"item": ["tea", "jam"], "price": [1.5, 1200.25]}


@pytest.fixture(scope="module", autouse=True)
def importable():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(EXAMPLE)
        yield
    for name in ("columns", "checks", "spreadsheet", "database"):
        sys.modules.pop(name, None)


def read(content, **options):
    async def ignore_progress(step, share):
        pass

    spreadsheet = importlib.import_module("spreadsheet")
    content = content.encode() if isinstance(content, str) else content
    return asyncio.run(spreadsheet.read(content, spreadsheet.Options(**options), ignore_progress))


def load(content, **options):
    return importlib.import_module("database").Database("file.csv", read(content, **options))


def values(content, **options):
    return {column.name: column.values for column in read(content, **options).columns}


@pytest.fixture
def sample():
    return load((EXAMPLE / "sample.csv").read_bytes(), left_out=[16])


@pytest.mark.parametrize(
    "content",
    [
        "item,price\ntea,1.5\njam,1200.25",
        '\ufeff"item","price"\r\ntea,$1.50\r\njam,"$1,200.25"\r\n',
        "item;price\rtea;1,5\rjam;1.200,25\r",
        "item\tprice\ntea\t1,5\njam\t1\u00a0200,25\n",
        "sep=|\nitem|price\ntea|1.5\njam|1'200.25\n",
        "Prices, in full;\n;\nitem;price\ntea;1,5\n;\n\njam;1200,25\n;\n",
        "Prices\n\nitem, price,\ntea, 1.5,\njam, 1200.25,\n",
        ",item,price\n,tea,1.5\n,item,price\n,jam,1200.25\n",
    ],
)
def test_a_file_as_spreadsheets_save_it_gives_the_clean_table(content):
    assert values(content) == CLEAN


def test_the_sample_says_what_was_left_out(sample):
    assert sample.summary.notes == [
        "Left out line 1 (above the header): Bakery sales, first quarter (made-up figures)",
        "Left out line 16 (the visitor's choice): Total 2434 7.239,20 €",
    ]
    answer = sample.query("SELECT count(*), sum(Units), round(sum(Revenue), 2), max(Date) FROM data", 9)
    assert answer.rows == [[10, 2434, 7239.2, "2026-03-16"]]


@pytest.mark.parametrize(
    ("cells", "options", "expected", "note"),
    [
        (["01234", "50667", "69001"], {}, ["01234", "50667", "69001"], ""),
        (["1234567890123456789"], {}, ["1234567890123456789"], ""),
        (["(5)", "\u22126", "n/a", "#N/A"], {}, [-5, -6, None, None], ""),
        (["1", "2", "#REF!"], {}, ["1", "2", "#REF!"], "'#REF!' on line 4 is not a number"),
        (["5 kg", "7kg"], {"unit": "kg"}, [5, 7], "In kg."),
        (["5 EUR", "$7"], {"unit": "EUR"}, ["5 EUR", "$7"], "is not in $"),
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
    answer = sample.query("SELECT x'ff', 1e999, 1 << 60 FROM data", 1)
    assert (answer.rows, answer.truncated) == ([["ff", "inf", str(1 << 60)]], True)


@pytest.mark.parametrize(
    ("name", "column", "doubtful", "options", "right"),
    [
        ("unlabelled-total", "Amount", [5], {}, 1550),
        ("subtotals", "Amount", [4, 6, 7], {}, 35),
        ("closing-balance", "Haben", [6], {}, 3100.55),
        ("stray-word", "Amount", [4], {}, 1550),
        ("currency-code", "Betrag", [], {"unit": "EUR"}, 1790.25),
        ("payee-named-total", "Betrag", [], {}, -90),
    ],
)
def test_a_sum_has_a_warning_until_the_visitor_makes_it_right(name, column, doubtful, options, right):
    content, sql = (CASES / f"{name}.csv").read_bytes(), f"SELECT round(sum({column}), 2) FROM data"
    first = load(content).query(sql, 1)
    assert bool(first.warnings) == (first.rows != [[right]])
    assert list(read(content).doubts) == doubtful
    second = load(content, left_out=doubtful, **options).query(sql, 1)
    assert (second.rows, second.warnings) == ([[right]], [])


# A space separates rows, and a star marks each row that should be in doubt.
@pytest.mark.parametrize(
    "table",
    [
        "item,n a,2 b,3 *合計,5",
        "item,n *Yhteensä,47 a,12 b,30 c,5",
        "item,n a,12 b,30 c,5 *Razem,47 d,9 e,4",
        "item,n a,33.33 b,33.33 c,33.33 *all,100",
        "item,n a,1.40 b,1.20 c,2.15 *all,5",
        "item,n a,12340 b,45710 *all,58000",
        "item,n a,10 b,10 *x,20 c,7 *x,7 d,1 e,3 *x,4",
        "item,n *x,15 a,10 b,5 *x,9 c,7 d,2",
        "item,n a,1 b,2 *x,3 c,4 d,5 *x,9 *y,12 e,6 f,8 *x,14 *y,14 *z,26",
        "item,n a,40.5 b,12.25 *net,52.75 tax,10.55 *gross,63.3",
        "item,n open,100 a,-30 *balance,70 b,25 c,-5 *balance,90",
        "item,price,n a,2.5,10 b,3.5,20 *all,3,30",
        "item,out,in a,,500 b,120, c,30, d,,9 *left,,359",
        "item,out,in a,,500 b,-120, c,-30, d,,9 *left,,359",
        "shop,item,n A,a,7 B,b,20 B,c,15 *B,,35 C,d,4 D,e,9",
        "day,item,n *,opening,900 2026-01-02,a,-7 2026-01-03,b,20 2026-01-04,c,4",
        "shop,item,n A,a,7 B,b,20 C,c,15 *stale,,30",
        "item,n a,1 b,2 c,3 d,7 *x,13 e,4 f,4 g,5 *x,13",
        "item,n,note a,1,x *b,1,200, c,9,y d,4,z",
        "item,n,m a,1,5 *b,7 c,3,9 d,5,2",
        "item,n *,(EUR) a,7 b,20",
        "item,n a,7 b,20 *Source:us",
        "id,item,n 1,a,5 2,b,9 3,c,2",
        "item,n a,7 b,20 Total,60",
        "item,n a,5 b,5 c,5 d,5",
        "item,paid a,1 b,0 c,1 d,1",
        "item,n a,1 b,1 c,2 d,1 e,1 f,1 g,1 h,2",
        "item,year a,2021 b,2021 c,2021 d,2022 e,2022 f,2023 g,2023 h,2024 i,2024 j,2024",
        "item,n a,0 b,0 c,0",
        "item,n a,100 b,200 c,300 d,400 e,500",
        "item,n,note a,1, b,2,late c,3, d,4, e,8,",
        "item,n a,5 b,-5 c,0 d,8 e,",
        "item,n",
    ],
)
def test_rows_are_doubted_for_their_numbers_and_shape_and_none_is_dropped(table):
    rows = table.split()
    sheet = read("\n".join(rows).replace("*", ""))
    assert list(sheet.doubts) == [line for line, row in enumerate(rows, 1) if row.startswith("*")]
    assert len(sheet.columns[0].values) == len(rows) - 1


def test_a_row_that_the_visitor_keeps_counts_without_a_warning():
    answer = load("item,n\na,2\nb,3\nc,5", confirmed=[4]).query("SELECT sum(n) FROM data", 1)
    assert (answer.rows, answer.warnings) == ([[10]], [])


def orders(seed, rows):
    pick = random.Random(seed)
    return "id,sku,address,zip,shop,units,price,change\n" + "".join(
        f"{row + 1},A-{pick.randint(1, 999)},{row} High Street,0{pick.randint(1000, 9999)},"
        f"{pick.choice(['Lyon', 'Köln', ''])},{pick.randint(1, 5)},{pick.uniform(1, 99):.2f},"
        f"{pick.uniform(-500, 500):.2f}\n"
        for row in range(rows)
    )


@pytest.mark.parametrize("rows", [30, 3000])
@pytest.mark.parametrize("seed", range(5))
def test_an_ordinary_table_has_no_warnings(seed, rows):
    database = load(orders(seed, rows))
    for sql in ("SELECT * FROM data", "SELECT sku, sum(units * price), sum(change) FROM data GROUP BY 1"):
        assert database.query(sql, 1).warnings == []


@pytest.mark.parametrize(
    ("sql", "warned"),
    [
        ("SELECT * FROM data", ["weight"]),
        ("SELECT sum(w) FROM (SELECT WEIGHT AS w FROM data)", ["weight"]),
        ("WITH t(x) AS (SELECT fee FROM data) SELECT sum(x) FROM t", ["fee"]),
        ("SELECT n FROM data WHERE weight > 5", ["weight"]),
        ('SELECT sum(n * d."Fee") FROM data d', ["fee"]),
        ("SELECT avg(balance) FROM data", ["balance"]),
        ("SELECT sum('n') FROM data", ["'n' is text"]),
        ("SELECT fee, balance, sum(n) AS weight FROM data GROUP BY fee", []),
        ("SELECT count(*), 'weight' FROM data", []),
    ],
)
def test_an_answer_warns_of_the_columns_that_it_uses(sql, warned):
    database = load("weight,fee,n,balance\n5 kg,USD12,7,107\n12 kg,USD5,20,127\n8 kg,USD9,-4,123\n")
    for _ in range(2):  # The second time, the statement could come from a cache.
        warnings = database.query(sql, 9).warnings
        assert len(warnings) == len(warned)
        assert all(name in warning for name, warning in zip(warned, warnings, strict=True))


def test_only_an_answer_that_reads_the_table_warns_of_its_rows():
    database = load((CASES / "subtotals.csv").read_bytes())
    assert "Line 4 looks like a total" in database.query("SELECT count(*) FROM data", 1).warnings[0]
    assert database.query("SELECT 1", 1).warnings == []


def test_adding_up_a_column_of_words_warns(sample):
    assert sample.query('SELECT sum("shop") FROM data', 1).warnings == [
        '"shop" is text, not a column of numbers.'
    ]
