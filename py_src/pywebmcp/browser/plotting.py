"""Keeps matplotlib from drawing in the page, which its default backend in Pyodide would do."""

import os


def install() -> None:
    os.environ.setdefault("MPLBACKEND", "agg")
