"""Measures pywebmcp and its alternatives in turn. docs/performance.md has the method."""

import argparse
import importlib
import subprocess
import sys
import time

from groups import DEFAULT_GROUPS, GROUPS
from harness import open_bench
from report import table


def group_names(text: str) -> list[str]:
    names = text.split(",")
    if unknown := [name for name in names if name not in GROUPS]:
        raise argparse.ArgumentTypeError(f"{unknown[0]!r} is not a group. Choose from {', '.join(GROUPS)}.")
    return names


def commit_hash(name: str) -> str:
    command = ["git", "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}"]
    if found := subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False).stdout.strip():
        return found
    raise argparse.ArgumentTypeError(f"This clone has no commit {name!r}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only", type=group_names, default=DEFAULT_GROUPS, metavar="GROUP[,GROUP]", help=", ".join(GROUPS)
    )
    parser.add_argument("--baseline", type=commit_hash, metavar="COMMIT", help="also measure this commit")
    parser.add_argument("--rounds", type=int, default=5, help="samples for each median (default: 5)")
    parser.add_argument("--ranges", action="store_true", help="show each median's lowest and highest sample")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1.")
    groups = {}
    with open_bench(options.rounds, options.baseline) as bench:
        for name in options.only:
            group, start = importlib.import_module(f"groups.{name}"), time.monotonic()
            groups[group.TITLE] = group.run(bench)
            print(f"{name} took {time.monotonic() - start:.0f} s", file=sys.stderr)
    print(*table(groups, options.baseline and options.baseline[:7], ranges=options.ranges), sep="\n")


if __name__ == "__main__":
    main()
