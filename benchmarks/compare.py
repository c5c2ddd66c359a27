"""Measures pywebmcp and its alternatives in turn. docs/performance.md has the method."""

import argparse
import importlib
import sys
import time

from groups import GROUPS
from harness import open_bench
from report import HEADER, table_rows


def group_names(text: str) -> list[str]:
    names = text.split(",")
    if unknown := [name for name in names if name not in GROUPS]:
        raise argparse.ArgumentTypeError(f"{unknown[0]!r} is not a group. Choose from {', '.join(GROUPS)}.")
    return names


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only", type=group_names, default=GROUPS, metavar="GROUP[,GROUP]", help=", ".join(GROUPS)
    )
    parser.add_argument("--rounds", type=int, default=5, help="samples for each median (default: 5)")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1.")
    lines = [HEADER]
    with open_bench(options.rounds) as bench:
        for name in options.only:
            group, start = importlib.import_module(f"groups.{name}"), time.monotonic()
            lines += table_rows(group.TITLE, group.run(bench))
            print(f"{name} took {time.monotonic() - start:.0f} s", file=sys.stderr)
    print("\n".join(lines))


if __name__ == "__main__":
    main()
