"""Tells the user what a build is doing."""

import sys


def report_progress(step: str) -> None:
    print(step, file=sys.stderr, flush=True)
