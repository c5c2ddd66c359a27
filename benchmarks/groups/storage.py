"""What a `page.storage` block costs around one statement in a SQLite database."""

from harness import Bench
from report import Row

TITLE = "A `page.storage` block with a SQLite database"
FILL = """
create table items(content);
with recursive numbers(n) as (select 1 union all select n + 1 from numbers limit {})
insert into items select randomblob(1000) from numbers
"""
CHANGE = "update items set content = randomblob(1000) where rowid = 500"
READ = "select content from items where rowid = 500"
TIME = "(args) => meanTime(1, () => WebMCP.callPython('execute', ...args))"


def run(bench: Bench) -> list[Row]:
    url = bench.add_page(bench.tag("ours", 'data-webmcp-python="/storage_tools.py"'), [])
    rows = []
    for megabytes in (1, 10):
        store = f"size{megabytes}"
        with bench.visit(url) as page:
            page.evaluate(TIME, [store, FILL.format(megabytes * 1000)])
            for label, script in [("Change one row", CHANGE), ("Change nothing", READ)]:
                samples = [page.evaluate(TIME, [store, script]) for _ in range(bench.rounds)]
                rows.append(Row(f"{label}, {megabytes} MB", "ms", samples))
        samples = []
        for _ in range(bench.rounds):
            with bench.visit(url) as page:
                page.evaluate("WebMCP.start()")
                samples.append(page.evaluate(TIME, [store, READ]))
        rows.append(Row(f"A page's first block, {megabytes} MB", "ms", samples))
    return rows
