"""Writes sample.sqlite, a year of made-up sales, in the current folder."""

import sqlite3
from pathlib import Path

database = sqlite3.connect(":memory:")
database.executescript("""
CREATE TABLE shops (id INTEGER PRIMARY KEY, city TEXT);
CREATE TABLE sales (day TEXT, shop INTEGER REFERENCES shops, cents INTEGER);
INSERT INTO shops (city) VALUES ('Leeds'), ('Lyon'), ('Malmö');
WITH days(n) AS (SELECT 0 UNION SELECT n + 1 FROM days WHERE n < 364)
INSERT INTO sales SELECT date('2025-01-01', n || ' days'), id, 9000 + n * id * 7919 % 50000 FROM days, shops;
""")
Path("sample.sqlite").write_bytes(database.serialize())
