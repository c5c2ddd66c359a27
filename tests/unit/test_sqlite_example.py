"""The SQLite example's Python, with a fake page, and the tutorial that quotes it."""

import asyncio
import importlib
import re
import runpy
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from pywebmcp import ToolError
from pywebmcp.core.catalogue import catalogue
from pywebmcp.testing import FakePage

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/sqlite"
SAMPLE = (EXAMPLE / "sample.sqlite").read_bytes()


@pytest.fixture
def ask(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(EXAMPLE)
    monkeypatch.setattr(catalogue, "declarations", {})
    monkeypatch.setattr(catalogue, "registrar", None)
    importlib.import_module("database")
    query = runpy.run_path(str(EXAMPLE / "tools.py"))["query"]

    def ask(sql, content=SAMPLE):
        with FakePage() as fake:
            for name in ("showQuery", "showAnswer", "showFailure"):
                fake.expose(name, lambda *_: 1)
            fake.expose("describeFile", lambda _: {"id": str(hash(content)), "name": "a.db"})
            fake.expose("readFile", lambda _, start: content[start : start + 5000])
            return asyncio.run(query(sql))

    yield ask
    del sys.modules["database"]


def made_by(script):
    with closing(sqlite3.connect("made.db")) as connection:
        connection.executescript(script)
    return Path("made.db").read_bytes()


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM shops",
        "WITH x AS (SELECT 1) UPDATE shops SET city = '' RETURNING id",
        "DROP TABLE shops",
        "CREATE TEMP TABLE shops (city)",
        "ATTACH 'other.db' AS other",
        "VACUUM INTO 'other.db'",
        "VACUUM",
        "PRAGMA Query_Only = OFF",
        "PRAGMA case_sensitive_like = ON",
        "BEGIN",
    ],
)
def test_a_change_is_refused(ask, tmp_path, sql):
    with pytest.raises(ToolError, match=r"a\.db is read-only"):
        ask(sql)
    assert ask("SELECT city FROM shops").rows == [["Leeds"], ["Lyon"], ["Malmö"]]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("sql", "content", "message"),
    [
        ("SELECT 1", b"", "a.db is empty"),
        ("SELECT 1", b"a,b\n1,2\n", "a.db is not a SQLite database"),
        ("SELECT * FROM sales", SAMPLE[:5000], "malformed"),
        ("SELECT * FROM sales", SAMPLE[:16] + b"x" * 5000, "not a database"),
        ("SELECT 1; DELETE FROM shops", SAMPLE, "one statement"),
        ("SELECT price FROM sales", SAMPLE, "no such column: price"),
        ("SELECT '\0'", SAMPLE, "null character"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isprintable() else "",
)
def test_an_error_names_its_cause(ask, sql, content, message):
    with pytest.raises(ToolError, match=message):
        ask(sql, content)


@pytest.mark.parametrize(
    ("values", "row", "note"),
    [
        ("9007199254740991, 0.1, NULL, 'é'", [2**53 - 1, 0.1, None, "é"], "^$"),
        ("9007199254740993, -9223372036854775808", [str(2**53 + 1), str(-(2**63))], "as text"),
        ("1e999, -1e999, 1e300", ["inf", "-inf", "1e+300"], "as text"),
        ("x'00ff'", ["<BLOB of 2 bytes>"], "hex"),
        ("CAST(x'636166e9' AS TEXT)", [r"caf\xe9"], "not UTF-8"),
        ("hex(zeroblob(2501))", ["0" * 5000 + "…"], "cut short"),
    ],
)
def test_a_value_is_exact_or_has_a_note(ask, values, row, note):
    answer = ask(f"SELECT {values}")
    assert answer.rows == [row]
    assert re.search(note, " ".join(answer.notes))


def test_columns_of_one_name_are_all_kept(ask):
    answer = ask("SELECT a.id, b.id FROM shops a, shops b WHERE a.id = 1 AND b.id = 2")
    assert (answer.columns, answer.rows) == (["id", "id"], [[1, 2]])


def test_a_result_that_is_cut_short_says_so(ask):
    assert ask("SELECT * FROM sales LIMIT 200").notes == []
    for columns, count in (("*", 200), ("hex(zeroblob(2000))", 12)):
        answer = ask(f"SELECT {columns} FROM sales")
        assert len(answer.rows) == count
        assert answer.notes[0].startswith(f"Cut short after {count} rows")


def test_a_file_in_wal_mode_opens_with_a_note(ask):
    content = made_by("PRAGMA journal_mode = WAL; CREATE TABLE t AS SELECT 7")
    answer = ask("SELECT * FROM t", content)
    assert answer.rows == [[7]]
    assert "a.db-wal" in answer.notes[0]


def test_virtual_tables_and_the_schemas_pragmas_can_be_read(ask):
    content = made_by("""
        CREATE VIRTUAL TABLE notes USING fts5(body); INSERT INTO notes VALUES ('green tea');
        CREATE VIRTUAL TABLE boxes USING rtree(id, low, high); INSERT INTO boxes VALUES (4, 0, 1);
    """)
    sql = "SELECT body, boxes.id, value FROM notes('tea'), boxes, json_each('[5]')"
    assert ask(sql, content).rows == [["green tea", 4, 5]]
    assert ask("PRAGMA table_info(notes)", content).rows[0][1] == "body"


def test_the_script_makes_the_sample(ask):
    runpy.run_path(str(EXAMPLE / "make_sample.py"))["database"].close()
    made = Path("sample.sqlite").read_bytes()
    sql = "SELECT city, count(*), max(day), sum(cents) FROM sales JOIN shops ON id = shop GROUP BY id"
    assert ask(sql, made).rows == ask(sql).rows != []


def test_the_tutorial_quotes_the_examples_files():
    tutorial = (ROOT / "docs/tutorial.md").read_text("utf-8")
    quotes = re.findall(r"<!-- from (\S+) -->\n```\w+\n(.*?)```", tutorial, re.DOTALL)
    assert len(quotes) == len(re.findall(r"```(?:python|html|js)\n", tutorial)) > 0
    for name, quote in quotes:
        lines = [line.strip() for line in (EXAMPLE / name).read_text("utf-8").splitlines()]
        assert "\n".join(map(str.strip, quote.splitlines())) in "\n".join(lines)
