"""What an error says beyond its status or its class."""

import asyncio

import pytest

from pywebmcp import ToolError
from pywebmcp.authoring import modules
from pywebmcp.authoring.http import Headers, Response
from pywebmcp.core.errors import SourceFailed


@pytest.mark.parametrize(
    ("status", "media_type", "body", "ending"),
    [
        (422, "application/json", '{"qty": "too many"}', ': {"qty": "too many"}'),
        (400, "application/problem+json; charset=utf-8", '{"title": "é"}', ': {"title": "é"}'),
        (409, "Text/Plain", "Sold out\n", ": Sold out"),
        (400, "text/plain", "x" * 2001, f": {'x' * 2000}…"),
        (400, "text/plain", " ", "."),
        (403, "text/html", "Forbidden", "."),
        (404, "text/plain", "\n<!doctype html>", "."),
        (400, "", "Unknown", "."),
        (500, "application/json", '{"password": 1}', "."),
        (304, "text/plain", "Same", "."),
    ],
    ids=lambda value: str(value)[:20],
)
def test_raise_for_status_quotes_only_a_readable_4xx_body(status, media_type, body, ending):
    response = Response(status, Headers({"Content-Type": media_type}), body.encode(), "/cart?token=1")
    with pytest.raises(ToolError) as raised:
        response.raise_for_status()
    assert str(raised.value) == f"/cart answered with status {status}{ending}"


@pytest.mark.parametrize(
    ("source", "has_advice"),
    [
        ("(Path(__file__).parent / 'data.csv').read_text()", True),
        ("open(Path(__file__).resolve().parent.parent / 'data.csv')", True),
        ("open(os.path.join(os.path.dirname(__file__), 'data.csv'))", True),
        ("sqlite3.connect(Path(__file__).with_name('data.db'))", True),
        ("import pandas; pandas.read_csv(Path(__file__).parent / 'data.csv')", True),
        ("urllib.request.urlopen(str(Path(__file__).with_name('data.csv')))", True),
        ("__file__, open('missing/data.csv')", False),
        ("sqlite3.connect('missing/data.db')", False),
    ],
)
def test_a_path_made_from_file_says_to_use_a_package(source, has_advice, monkeypatch):
    monkeypatch.setattr(modules, "_files", {})
    imports = "import os, sqlite3, urllib.request\nfrom pathlib import Path\n"
    with pytest.raises(SourceFailed) as raised:
        asyncio.run(modules.run_file(imports + source, "https://shop.test:8000/app/beside.py"))
    assert ("--package" in str(raised.value)) == has_advice
