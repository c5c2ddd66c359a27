"""The round trip of a small call."""

from harness import Bench
from report import Row

TITLE = "Calls"


def run(bench: Bench) -> list[Row]:
    samples = bench.repeat_when_connected("connected.js", {"one": "roundTrip(1)", "ten": "roundTrip(10)"})
    ours, theirs = samples["ours"], samples["theirs"]
    return [
        Row("Round trip of a validated call, 1 field", "ms", ours["one"], theirs["one"], max_ratio=1.5),
        Row("The same, 10 fields", "ms", ours["ten"], theirs["ten"]),
    ]
